"""Placing a guest who has reviewed nothing: either-or questions, and a short profile."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
from scipy.special import entr

from engine.columns import CITY, CUISINE, PRICE
from engine.recommenders.models.nmf_p import NmfP

CANDIDATES = 60
PROFILE_VENUES, PROFILE_STARS = 8, 5.0
"""Each wish of a profile counts as one five-star review, spread over this many venues that fit it."""


def next_pair(
    model: NmfP, answers: Sequence[tuple[int, int]], used: Collection[int], skipped: Collection[int]
) -> tuple[int, int] | None:
    """The two well-known venues, neither `used` nor `skipped`, whose either-or says most about the guest's persona.

    `answers` holds the earlier rounds as (chosen, passed over). A persona is taken to choose between two venues in
    proportion to how often it goes to each, and seldom to skip one of its own.
    None when fewer than two venues are left.
    """
    draw = model.draw[:-1].astype(float)
    belief = np.log(model.personas.sizes.clip(1))
    belief += np.log1p(-0.8 * (draw / draw.max(axis=0))[:, list(skipped)]).sum(axis=1)
    for chosen, passed_over in answers:
        belief += np.log(draw[:, chosen] / (draw[:, chosen] + draw[:, passed_over]))
    belief = np.exp(belief - belief.max())
    belief /= belief.sum()

    typical = belief @ (draw * np.log(draw / (belief @ draw)))  # high where a venue is both busy and partisan
    candidates = np.argsort(-typical, kind="stable")
    candidates = candidates[(model.audiences.reviews[candidates] > 0) & ~np.isin(candidates, [*used, *skipped])]
    candidates = candidates[:CANDIDATES]
    if len(candidates) < 2:
        return None
    first, second = (candidates[side] for side in np.triu_indices(len(candidates), 1))
    chances = draw[:, first] / (draw[:, first] + draw[:, second])
    best = (_entropy(belief @ chances) - belief @ _entropy(chances)).argmax()
    return int(first[best]), int(second[best])


def profile_stars(
    venues: pd.DataFrame, reviews: np.ndarray, *, cuisines: Sequence[str], price: int | None, city: str | None
) -> dict[int, float]:
    """Stars by venue number that stand for a profile: the busiest venues of each cuisine, in the city and at the price.

    The city comes first. A wish that no venue there meets is dropped.
    """
    if not (cuisines or price or city):
        return {}
    stars: dict[int, float] = {}
    for cuisine in [*cuisines] or [""]:
        fitting = reviews > 0
        for column, value in ((CITY, city), (CUISINE, cuisine), (PRICE, price)):
            narrowed = fitting & venues[column].isin([value]).to_numpy()
            fitting = narrowed if value and narrowed.any() else fitting
        busiest = np.flatnonzero(fitting)[np.argsort(-reviews[fitting], kind="stable")[:PROFILE_VENUES]]
        stars |= {int(venue): PROFILE_STARS / len(busiest) for venue in busiest}
    return stars


def _entropy(chances: np.ndarray) -> np.ndarray:
    return entr(chances) + entr(1 - chances)

"""One restaurant's personality against its own guests'. The two share no person and no review."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logit

from engine.insights.chance import sides, sides_of_ranges
from engine.insights.personality.profiles import intervals_of, reliable_traits
from engine.insights.shrinkage import Z_95
from engine.personality.traits import POLES, TRAITS
from engine.source import Source

TABLE = "guest_personality"
DRAWS = 4_000
_NOISE_SAMPLE = 5_000  # reviews


class Likeness(NamedTuple):
    """`venue` and `guests` have, by trait, a `score` from `low` to `high`.

    `sides` is 1 or -1 for a trait on which the restaurant is reliably above or below its guests. The `congruence`, from
    `low` to `high`, is the cosine between the two profiles' distances from the average; its `side` is 0 within chance.
    """

    venue: pd.DataFrame
    guests: pd.DataFrame
    sides: pd.Series
    congruence: float
    low: float
    high: float
    side: int
    n_fans: int
    n_guests: int
    elsewhere: bool  # whether the guests are read from their reviews of other restaurants, or of this one


def venue_against_guests(source: Source, venue_id: str) -> Likeness | None:
    """None if either has no profile."""
    own, theirs = (
        source.query(f"FROM {table} WHERE venue_id = $venue AND {TRAITS[0]} IS NOT NULL", venue=venue_id)
        for table in ("venue_personality", TABLE)
    )
    if own.empty or theirs.empty:
        return None
    venue, guests = (intervals_of(profile.iloc[0], list(POLES)) for profile in (own, theirs))
    reliable = reliable_traits(source, "venue")
    gap = venue["score"] - guests["score"]
    margin = np.hypot(venue["high"] - venue["low"], guests["high"] - guests["low"]) / 2
    apart = sides_of_ranges(gap, gap - margin, gap + margin)

    cosines = _cosines(source, venue, guests)
    low, middle, high = np.quantile(cosines, [0.025, 0.5, 0.975])
    side = sides(pd.Series([middle]), pd.Series([2 * min((cosines < 0).mean(), (cosines > 0).mean())]))[0]
    if reliable is not None:
        apart, side = apart.where(apart.index.isin(reliable), 0), side if reliable else 0
    counts = int(own["fans"][0]), int(theirs["guests"][0])
    return Likeness(venue, guests, apart, middle, low, high, int(side), *counts, bool(theirs["elsewhere"][0]))


def _cosines(source: Source, *profiles: pd.DataFrame) -> np.ndarray:
    """(DRAWS,): between profiles drawn from the two intervals, over the nine traits, each on the same scale.

    The traits' errors go together as they do in single reviews.
    """
    noise = source.query(
        f"SELECT COLUMNS('^(mbti|big5)_') * sqrt(words) FROM review_personality LIMIT {_NOISE_SAMPLE}"
    ).to_numpy(float)
    covariance = np.cov(noise.T) + 1e-9 * np.eye(len(TRAITS))
    scale, rng, drawn = np.sqrt(np.diag(covariance)), np.random.default_rng(0), []
    for profile in profiles:
        score, low, high = logit(profile.loc[list(TRAITS)].clip(1e-6, 1 - 1e-6).to_numpy().T)
        errors = rng.multivariate_normal(np.zeros(len(TRAITS)), covariance, DRAWS) / scale
        leanings = (score + errors * (high - low) / (2 * Z_95)) / scale
        drawn.append(leanings / np.maximum(np.linalg.norm(leanings, axis=1, keepdims=True), 1e-12))
    return (drawn[0] * drawn[1]).sum(axis=1)

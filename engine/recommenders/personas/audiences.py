"""Venue personas: each venue's mix of guests, from its reviews as far as it has any, else from its description."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.recommenders.personas.lookalikes import expected_mixes
from engine.recommenders.personas.model import Personas
from engine.recommenders.personas.settings import PersonaSettings
from engine.recommenders.stored import Stored
from engine.recommenders.visits import Visits

DAMPING = 20.0
"""A venue's mix starts as this many reviews from the guests that its description would draw."""


@dataclass(frozen=True)
class Audiences(Stored):
    """`shares` (n_venues, n_personas) adds up to 1 for each venue, and `reviews` is (n_venues,)."""

    shares: np.ndarray
    reviews: np.ndarray

    @classmethod
    def fit(cls, visits: Visits, personas: Personas) -> Self:
        counts = personas.counts(visits)
        reviews, expected = counts.sum(axis=1), expected_mixes(visits.venue_facts, _dishes(visits), counts)
        shares = (counts + DAMPING * expected) / (reviews[:, None] + DAMPING)
        return cls(shares.astype(np.float32), reviews)

    def draw(self, sizes: np.ndarray) -> np.ndarray:
        """(n_personas + 1, n_venues): reviews of each venue per guest of each persona. The last row is everyone's.

        A venue without reviews is taken to be as busy as the median one.
        """
        traffic = np.where(self.reviews > 0, self.reviews, np.median(self.reviews[self.reviews > 0]))
        return np.vstack([self.shares.T * traffic / sizes.clip(1)[:, None], traffic / sizes.sum()]).astype(np.float32)


def _dishes(visits: Visits) -> pd.DataFrame:
    """venue, dish, and the `reviews` that name it there, if more than one does."""
    if visits.tastes is None:
        return pd.DataFrame({"venue": [], "dish": [], "reviews": []})
    named = visits.tastes.weights.tocoo()
    counts = pd.DataFrame({"venue": visits.venues[named.row], "dish": named.col}).value_counts(sort=False)
    found = counts[counts > 1].reset_index(name="reviews")
    return found.assign(dish=np.array(visits.tastes.dishes, object)[found["dish"]])


def personas_and_audiences(visits: Visits, options: PersonaSettings, *, seed: int) -> tuple[Personas, Audiences]:
    """Fitted once for NMF-P and DL-P."""

    def fit() -> tuple[Personas, Audiences]:
        personas = Personas.fit(visits, options, seed=seed)
        return personas, Audiences.fit(visits, personas)

    return visits.memo.get("personas", (options, seed), fit)

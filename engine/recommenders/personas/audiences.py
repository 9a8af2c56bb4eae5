"""Venue personas: each venue's mix of guests, from its reviews as far as it has any, else from its description."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.columns import TEXT
from engine.recommenders.personas.lookalikes import Lookalikes
from engine.recommenders.personas.model import Personas
from engine.recommenders.personas.settings import PersonaSettings
from engine.recommenders.stored import Stored
from engine.recommenders.tags import DISH, dish_tags
from engine.recommenders.visits import Visits

DAMPING = 20.0
"""A venue's mix starts as this many reviews from the guests that its description would draw."""


@dataclass(frozen=True)
class Audiences(Stored):
    """`shares` (n_venues, n_personas) adds up to 1 for each venue, and `reviews` is (n_venues,)."""

    lookalikes: Lookalikes
    shares: np.ndarray
    reviews: np.ndarray

    @classmethod
    def fit(cls, visits: Visits, personas: Personas, *, seed: int) -> Self:
        venues, counts = described(visits), personas.counts(visits)
        lookalikes = Lookalikes.fit(venues, counts, seed=seed)
        reviews = counts.sum(axis=1)
        shares = (counts + DAMPING * lookalikes.shares(venues)) / (reviews[:, None] + DAMPING)
        return cls(lookalikes, shares.astype(np.float32), reviews)

    def draw(self, sizes: np.ndarray) -> np.ndarray:
        """(n_personas + 1, n_venues): reviews of each venue per guest of each persona. The last row is everyone's.

        A venue without reviews is taken to be as busy as the median one.
        """
        traffic = np.where(self.reviews > 0, self.reviews, np.median(self.reviews[self.reviews > 0]))
        return np.vstack([self.shares.T * traffic / sizes[:, None], traffic / sizes.sum()]).astype(np.float32)


def described(visits: Visits) -> pd.DataFrame:
    """The venue table, with the dishes that each venue's reviews name as its text."""
    dishes = (dish_tags(visits).str.removeprefix(DISH) + " ").astype(object).groupby(level=0).sum()
    return visits.venue_facts.reset_index(drop=True).assign(**{TEXT: dishes})


def personas_and_audiences(visits: Visits, options: PersonaSettings, *, seed: int) -> tuple[Personas, Audiences]:
    """Fitted once for NMF-P and DL-P."""

    def fit() -> tuple[Personas, Audiences]:
        personas = Personas.fit(visits, options, seed=seed)
        return personas, Audiences.fit(visits, personas, seed=seed)

    return visits.memo.get("personas", (options, seed), fit)

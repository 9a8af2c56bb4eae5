"""The same list for everyone: the venues that most guests liked."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from engine.recommenders.protocol import Entry
from engine.recommenders.settings import ModelSettings
from engine.recommenders.stored import Stored
from engine.recommenders.visits import LIKED, Visits


@dataclass(frozen=True)
class Popular(Stored):
    """`fans` (n_venues,) is the share of guests who liked each venue. A visit without stars counts as liked."""

    needs_ratings: ClassVar[bool] = False

    fans: np.ndarray

    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        liked = visits.take(~(visits.ratings < LIKED))
        return cls(fans=liked.visited().sum(axis=0) / visits.n_users)

    def score(self, users: np.ndarray) -> np.ndarray:
        return np.tile(self.fans, (len(users), 1))


ENTRY = Entry(
    Popular,
    title="Most popular",
    summary="The venues that most guests liked: the same list for everyone.",
)

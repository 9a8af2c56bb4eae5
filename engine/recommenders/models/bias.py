"""The average, plus how generous the guest is, plus how good the venue is."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from engine.recommenders.protocol import Entry
from engine.recommenders.settings import RecommenderSettings
from engine.recommenders.stored import Stored
from engine.recommenders.visits import Visits, damped_means

SWEEPS = 10


@dataclass(frozen=True)
class Bias(Stored):
    """r = mu + b_u + b_i by ridge regression. `guest` is (n_users + 1,) and `venue` is (n_venues + 1,)."""

    needs_ratings: ClassVar[bool] = True

    mean: float
    guest: np.ndarray
    venue: np.ndarray
    scale: np.ndarray

    @classmethod
    def fit(cls, visits: Visits, settings: RecommenderSettings, *, seed: int) -> Self:
        visits = visits.rated()
        mean = float(visits.ratings.mean())
        excess = visits.ratings - mean
        guest = np.zeros(visits.n_users + 1)
        for _ in range(SWEEPS):
            venue = damped_means(
                visits.venues, excess - guest[visits.users], visits.n_venues, settings.bias.venue_damping
            )
            guest = damped_means(
                visits.users, excess - venue[visits.venues], visits.n_users, settings.bias.guest_damping
            )
        return cls(mean=mean, guest=guest, venue=venue, scale=visits.scale)

    def predict(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        return np.clip(self.mean + self.guest[users] + self.venue[venues], *self.scale)

    def score(self, users: np.ndarray) -> np.ndarray:
        return self.mean + self.guest[users, None] + self.venue[:-1]


ENTRY = Entry(
    Bias,
    title="Bias model",
    summary="The average, plus how generous the guest is, plus how good the venue is.",
    search_space={"guest_damping": [1.0, 2.0, 4.0, 8.0], "venue_damping": [3.0, 8.0, 15.0, 40.0]},
)

"""The average, plus how generous the guest is, plus how good the venue is."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from pydantic import PositiveFloat

from engine.recommenders.adaptation import adapted
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import ModelSettings, Section
from engine.recommenders.stored import Stored
from engine.recommenders.validation import Validation
from engine.recommenders.visits import Visits, damped_means

SWEEPS = 10
EVIDENCE_UPDATES = 6
DAMPINGS = (0.2, 200)


class BiasSettings(Section, frozen=True):
    """A damping is the number of average reviews that each guest or venue is taken to start with."""

    key: ClassVar[str] = "bias"
    judged_by_stars: ClassVar[bool] = True
    ladders: ClassVar = {"guest_damping": (), "venue_damping": ()}

    guest_damping: PositiveFloat = 4.0
    venue_damping: PositiveFloat = 15.0

    def choose(self, validation: Validation, settings: ModelSettings) -> Self:
        """A damping is the variance of the noise over that of the biases, found by MacKay's evidence updates.

        That draws on every rating. A validation part is too small to tell neighbouring dampings apart.
        """
        visits, found = validation.rated, self
        for _ in range(EVIDENCE_UPDATES):
            model = Bias.of(visits, found)
            errors = visits.ratings - model.of_pairs(visits.users, visits.venues)
            sides = {"guest_damping": (visits.users, model.guest), "venue_damping": (visits.venues, model.venue)}
            sizes = {name: np.bincount(owners) for name, (owners, _) in sides.items()}
            determined = {name: (size / (size + getattr(found, name))).sum() for name, size in sizes.items()}
            noise = errors @ errors / max(len(visits) - sum(determined.values()), 1)
            ratios = {name: noise * determined[name] / (sides[name][1] ** 2 + 1e-12).sum() for name in self.adapt}
            found = found.with_values(
                **{name: round(float(np.clip(ratio, *DAMPINGS)), 1) for name, ratio in ratios.items()}
            )
        return found


@dataclass(frozen=True)
class Bias(Stored):
    """r = mu + b_u + b_i by ridge regression. `guest` is (n_users + 1,) and `venue` is (n_venues + 1,)."""

    needs_ratings: ClassVar[bool] = True

    mean: float
    guest: np.ndarray
    venue: np.ndarray
    scale: np.ndarray

    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        return cls.of(visits.rated(), adapted(visits, settings, BiasSettings, seed=seed).of(BiasSettings))

    @classmethod
    def of(cls, visits: Visits, options: BiasSettings) -> Self:
        """Every visit must have a rating."""
        mean = float(visits.ratings.mean())
        excess = visits.ratings - mean
        guest = np.zeros(visits.n_users + 1)
        for _ in range(SWEEPS):
            venue = damped_means(visits.venues, excess - guest[visits.users], visits.n_venues, options.venue_damping)
            guest = damped_means(visits.users, excess - venue[visits.venues], visits.n_users, options.guest_damping)
        return cls(mean=mean, guest=guest, venue=venue, scale=visits.scale)

    def of_pairs(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        """(n_pairs,), not cut to the scale."""
        return self.mean + self.guest[users] + self.venue[venues]

    def predict(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        return np.clip(self.of_pairs(users, venues), *self.scale)

    def score(self, users: np.ndarray) -> np.ndarray:
        return self.mean + self.guest[users, None] + self.venue[:-1]


ENTRY = Entry(
    Bias,
    settings=BiasSettings,
    title="Bias model",
    summary="The average, plus how generous the guest is, plus how good the venue is.",
    search_space={"guest_damping": [1.0, 2.0, 4.0, 8.0], "venue_damping": [3.0, 8.0, 15.0, 40.0]},
)

"""The Bayesian factor model: SVD++ on both sides, whose penalties are sampled along with its factors."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from pydantic import NonNegativeInt, PositiveInt
from scipy import special

from engine.recommenders.adaptation import adapted, climb
from engine.recommenders.models.factors import Factors
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import ModelSettings, Section
from engine.recommenders.validation import Validation
from engine.recommenders.visits import Visits

DRAWS, FEWEST_SWEEPS = 1_000_000, 15
FACTOR_COST = 5e-4
"""The share of the squared error that each factor must remove to be worth its time."""


class BfmSettings(Section, frozen=True):
    key: ClassVar[str] = "bfm"
    judged_by_stars: ClassVar[bool] = True
    ladders: ClassVar = {"factors": (0, 4, 10), "by_day": (False, True), "sweeps": ()}

    factors: NonNegativeInt = 0
    """With none, where a guest goes still tells of their generosity, and who comes of a venue's stars."""
    by_day: bool = False
    """Whether the reviews that a guest wrote on one day share a mood."""
    sweeps: PositiveInt = 30

    def choose(self, validation: Validation, settings: ModelSettings) -> Self:

        def loss(tried: Self) -> np.ndarray:
            errors = validation.errors(Bfm.of(validation.rated, tried, seed=validation.seed))
            return errors + FACTOR_COST * tried.factors * errors.mean()

        best, sweeps = climb(self.with_values(sweeps=self.sweeps), loss), self.sweeps
        if "sweeps" in self.adapt and not best.factors:  # biases alone settle quickly, the more so on a large file
            sweeps = int(np.clip(DRAWS // len(validation.whole), FEWEST_SWEEPS, sweeps))
        return best.with_values(sweeps=sweeps)


@dataclass(frozen=True)
class Bfm(Factors):
    """The factors give a latent rating, which is written as the top of the scale once it passes `ceiling`.

    So a generous guest at a good venue is not expected to give six stars, and their fives say "at least five".
    `spreads` (n_users + 1,) is the deviation of each guest's latent ratings from the forecast.
    """

    spreads: np.ndarray
    ceiling: float

    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        return cls.of(visits.rated(), adapted(visits, settings, BfmSettings, seed=seed).of(BfmSettings), seed=seed)

    @classmethod
    def of(cls, visits: Visits, options: BfmSettings, *, seed: int) -> Self:
        """Every visit must have a rating."""
        return visits.memo.get("bfm", (options, seed), lambda: cls._fit(visits, options, seed))

    @classmethod
    def _fit(cls, visits: Visits, options: BfmSettings, seed: int) -> Self:
        from engine.recommenders.models.factorising.gibbs import sample

        found = sample(visits, factors=options.factors, sweeps=options.sweeps, by_day=options.by_day, seed=seed)
        return cls(
            mean=found.mean,
            guest_bias=found.guests[:, 0],
            venue_bias=found.venues[:, 0],
            guest_factors=found.guests[:, 1:].copy(),
            venue_factors=found.venues[:, 1:].copy(),
            scale=visits.scale,
            spreads=found.spreads,
            ceiling=found.ceiling,
        )

    def predict(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        return np.clip(self._stars(self.of_pairs(users, venues), self.spreads[users]), *self.scale)

    def score(self, users: np.ndarray) -> np.ndarray:
        return self._stars(super().score(users), self.spreads[users, None])

    def _stars(self, latent: np.ndarray, spreads: np.ndarray) -> np.ndarray:
        """The mean of what gets written."""
        z = (latent - self.ceiling) / spreads
        return latent + (self.scale[1] - latent) * special.ndtr(z) - spreads * np.exp(-z * z / 2) / np.sqrt(2 * np.pi)


ENTRY = Entry(
    Bfm,
    settings=BfmSettings,
    title="Bayesian factors",
    summary="Hidden tastes from the stars and from who went where. It learns how far to trust them.",
    search_space={"factors": [1, 4, 10, 32], "sweeps": [30, 200]},
)

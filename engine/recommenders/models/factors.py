"""What the factor models share: their form, and for SVD, SVD++ and NMF, their descent and its settings."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from engine.recommenders.adaptation import adapted, climb
from engine.recommenders.models.bias import BiasSettings
from engine.recommenders.settings import ModelSettings, Section
from engine.recommenders.stored import Stored
from engine.recommenders.validation import Validation
from engine.recommenders.visits import Visits

if TYPE_CHECKING:
    from engine.recommenders.models.factorising.descent import Descent

EPOCHS = (2, 8, 20, 40, 80, 160, 320)
CHEAP_STEPS = 700_000
"""Factors take many steps to grow from nothing, so on a small file the search starts at more epochs."""


@dataclass(frozen=True)
class Factors(Stored):
    """r = mu + b_u + b_i + p_u . q_i. Guest arrays have n_users + 1 rows and venue arrays n_venues + 1."""

    needs_ratings: ClassVar[bool] = True

    mean: float
    guest_bias: np.ndarray
    venue_bias: np.ndarray
    guest_factors: np.ndarray
    venue_factors: np.ndarray
    scale: np.ndarray

    def of_pairs(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        """(n_pairs,), not cut to the scale."""
        fit = np.einsum("ij,ij->i", self.guest_factors[users], self.venue_factors[venues])
        return self.mean + self.guest_bias[users] + self.venue_bias[venues] + fit

    def predict(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        return np.clip(self.of_pairs(users, venues), *self.scale)

    def score(self, users: np.ndarray) -> np.ndarray:
        fit = self.guest_factors[users] @ self.venue_factors[:-1].T
        return self.mean + self.guest_bias[users, None] + self.venue_bias[:-1] + fit


class FactorSettings(Section, frozen=True):
    judged_by_stars: ClassVar[bool] = True
    ladders: ClassVar = {"epochs": EPOCHS, "regularisation": (0.0, 0.02, 0.05, 0.1, 0.2)}
    implicit: ClassVar[bool] = False
    non_negative: ClassVar[bool] = False

    factors: PositiveInt = 32
    epochs: PositiveInt = 20
    learning_rate: PositiveFloat = 0.008
    regularisation: NonNegativeFloat = 0.05

    def choose(self, validation: Validation, settings: ModelSettings) -> Self:
        """One descent for each penalty tried, scored as it passes each number of epochs."""
        runs: dict[float, tuple[Descent, dict[int, np.ndarray]]] = {}

        def errors(tried: Self) -> np.ndarray:
            if tried.regularisation not in runs:
                runs[tried.regularisation] = tried.start(validation.rated, settings, seed=validation.seed), {}
            descent, found = runs[tried.regularisation]
            for epochs in sorted({*EPOCHS, tried.epochs}):
                if max(found, default=0) < epochs <= tried.epochs:
                    descent.run(
                        epochs - max(found, default=0), rate=self.learning_rate, regularisation=tried.regularisation
                    )
                    found[epochs] = validation.errors(Factors(*descent.state(), validation.rated.scale))
            return found[tried.epochs]

        if "epochs" not in self.adapt:
            return climb(self, errors)
        affordable = [epochs for epochs in EPOCHS if epochs * len(validation.rated) <= CHEAP_STEPS]
        return climb(self.with_values(epochs=max([self.epochs, *affordable]), adapt=self.adapt), errors)

    def start(self, visits: Visits, settings: ModelSettings, *, seed: int) -> "Descent":
        from engine.recommenders.models.factorising.descent import Descent

        return Descent(
            visits,
            settings.of(BiasSettings),
            factors=self.factors,
            implicit=self.implicit,
            non_negative=self.non_negative,
            seed=seed,
        )


class Descended(Factors):
    """Factors found by gradient descent. The models differ in their section of the settings."""

    section: ClassVar[type[FactorSettings]]

    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        settings = adapted(visits, settings, BiasSettings, cls.section, seed=seed)
        options = settings.of(cls.section)
        descent = options.start(visits.rated(), settings, seed=seed)
        descent.run(options.epochs, rate=options.learning_rate, regularisation=options.regularisation)
        return cls(*descent.state(), visits.scale)

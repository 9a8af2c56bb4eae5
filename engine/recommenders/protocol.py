"""What every recommender offers. Models see numbers only; `Roster` turns the file's ids into them."""

from pathlib import Path
from typing import ClassVar, Protocol, Self, runtime_checkable

import numpy as np

from engine.recommenders.settings import RecommenderSettings
from engine.recommenders.visits import Visits

NO_OPINION = -np.inf


class Recommender(Protocol):
    """A model that orders the catalogue for a guest."""

    needs_ratings: ClassVar[bool]

    @classmethod
    def fit(cls, visits: Visits, settings: RecommenderSettings, *, seed: int) -> Self: ...

    def score(self, users: np.ndarray) -> np.ndarray:
        """(len(users), n_venues), higher for a better pick, NO_OPINION where the model cannot say.

        The caller passes guests a block at a time and may change the result. A guest may be UNKNOWN.
        """

    def save(self, folder: Path) -> None: ...

    @classmethod
    def load(cls, folder: Path) -> Self: ...


@runtime_checkable
class Forecaster(Protocol):
    """A recommender that also forecasts stars."""

    def predict(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        """(n_pairs,) stars, always finite and on the scale of the training ratings. Either side may be UNKNOWN."""

"""What NCF and the two-tower network share once they are trained."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.recommenders.models.neural.job import Weights
from engine.recommenders.stored import Stored


@dataclass(frozen=True)
class NeuralForecaster(Stored):
    needs_ratings: ClassVar[bool] = True

    weights: Weights
    scale: np.ndarray

    def predict(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        return np.clip(self.weights.of_pairs(users, venues), *self.scale)

    def score(self, users: np.ndarray) -> np.ndarray:
        return self.weights.of_catalogue(users)

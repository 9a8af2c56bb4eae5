"""The ridge regression that the hybrid's trees start from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.recommenders.stored import Stored


@dataclass(frozen=True)
class LinearStart(Stored):
    """y = mean + slopes . (x - centres). A missing value counts as its column's centre."""

    mean: float
    centres: np.ndarray
    slopes: np.ndarray

    @classmethod
    def fit(cls, values: np.ndarray, targets: np.ndarray, *, prior: np.ndarray, penalty: float) -> Self:
        """`values` is (n, k). The penalty draws the slopes of standardised columns to `prior` (k,), not to zero."""
        centres = np.nanmean(values, axis=0, dtype=float)
        centred = np.nan_to_num(values - centres, copy=False)
        spreads = np.maximum(centred.std(axis=0), 1e-6)
        left_over = targets - targets.mean() - centred @ prior
        centred /= spreads
        change = np.linalg.solve(centred.T @ centred + penalty * np.eye(len(prior)), centred.T @ left_over)
        return cls(mean=float(targets.mean()), centres=centres, slopes=prior + change / spreads)

    def effects(self, values: np.ndarray) -> np.ndarray:
        """(n, k): what each column adds to the mean. These are the line's exact SHAP values."""
        return np.nan_to_num(values - self.centres, copy=False) * self.slopes

    def predict(self, values: np.ndarray) -> np.ndarray:
        return self.mean + np.where(np.isnan(values), self.centres, values) @ self.slopes - self.centres @ self.slopes

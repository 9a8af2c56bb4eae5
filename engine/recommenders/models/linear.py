"""The linear models that boosted trees start from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.recommenders.stored import Stored

EVIDENCE_UPDATES = 6
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class LinearStart(Stored):
    """y = mean + slopes . (x - centres). A missing value counts as its column's centre."""

    mean: float
    centres: np.ndarray
    slopes: np.ndarray

    @classmethod
    def fit(
        cls, values: np.ndarray, targets: np.ndarray, *, prior: np.ndarray, penalty: float, kinds: np.ndarray
    ) -> Self:
        """Ridge regression of `targets` on `values` (n, k), which draws the slopes to `prior` (k,), not to zero.

        Columns of one of the `kinds` (k,) share a penalty, found from the data by MacKay's evidence updates and never
        below `penalty`. So eighteen topics that say nothing on this data cost nothing, and ones that do count in full.
        """
        known = ~np.isnan(values)
        centres = values.sum(axis=0, dtype=float, where=known) / np.maximum(known.sum(axis=0), 1)
        products, mean = np.zeros((len(prior) + 1,) * 2), targets.mean()
        for first in range(0, len(values), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            centred = np.where(known[rows], values[rows] - centres, 0)
            both = np.column_stack([centred, targets[rows] - mean - centred @ prior])
            products += both.T @ both
        spreads = np.maximum(np.sqrt(products.diagonal()[:-1] / len(values)), 1e-6)
        gram, moments = products[:-1, :-1] / np.outer(spreads, spreads), products[-1, :-1] / spreads
        kind, penalties = np.unique(kinds, return_inverse=True)[1], np.full(len(prior), penalty)
        for _ in range(EVIDENCE_UPDATES):
            inverse = np.linalg.inv(gram + np.diag(penalties))
            change = inverse @ moments
            noise = max(products[-1, -1] - change @ (2 * moments - gram @ change), 0) / len(values)
            determined = np.bincount(kind, 1 - penalties * inverse.diagonal())
            penalties = np.clip(noise * determined / (np.bincount(kind, change**2) + 1e-12), penalty, 1e9)[kind]
        return cls(mean=float(mean), centres=centres, slopes=prior + change / spreads)

    def effects(self, values: np.ndarray) -> np.ndarray:
        """(n, k): what each column adds to the mean. These are the line's exact SHAP values."""
        return np.nan_to_num(values - self.centres, copy=False) * self.slopes

    def predict(self, values: np.ndarray) -> np.ndarray:
        centred = np.nan_to_num(values - self.centres.astype(np.float32), copy=False)
        return self.mean + np.einsum("ij,j->i", centred, self.slopes)

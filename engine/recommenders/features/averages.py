"""Averaging what reviews say into a row per guest or per venue."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

ROWS_FOR_SPREAD = 5_000


@dataclass(frozen=True)
class Side:
    """The guests or the venues: `owners` (n_visits,) says whose each visit is, out of `count`."""

    name: str
    owners: np.ndarray
    count: int
    damping: float

    def totals(self, values: np.ndarray | sparse.csr_array, weights: np.ndarray | None = None) -> np.ndarray:
        """(count + 1, n_columns): each owner's weighted sum of `values` (n_visits, n_columns)."""
        visits = np.arange(len(self.owners) + 1)
        weights = np.ones(len(self.owners)) if weights is None else weights
        membership = sparse.csc_array(
            (weights.astype(np.float32), self.owners, visits), shape=(self.count + 1, len(self.owners))
        )
        return membership @ values

    def means(self, kind: str, frame: pd.DataFrame, weights: np.ndarray | None = None) -> pd.DataFrame:
        """Each owner's mean of each column, NaN skipped, drawn towards everyone's by `damping` average reviews.

        The last row, UNKNOWN, is everyone's mean. Columns are renamed as features.
        """
        values = frame.to_numpy(np.float32)
        known = ~np.isnan(values)
        sums = self.totals(np.where(known, values, 0), weights)
        counts = self.totals(known.astype(np.float32), weights)
        everyone = sums.sum(axis=0, dtype=float) / np.maximum(counts.sum(axis=0, dtype=float), 1e-9)
        means = (sums + self.damping * everyone.astype(np.float32)) / (counts + np.float32(self.damping))
        return self.table(kind, pd.DataFrame(means, columns=frame.columns))

    def leanings(self, kind: str, frame: pd.DataFrame) -> np.ndarray:
        """(count + 1, n_columns): how far `means` are from everyone's, in standard deviations of one review."""
        means, some = self.means(kind, frame).to_numpy(), frame[:: len(frame) // ROWS_FOR_SPREAD + 1]
        return (means - means[-1]) / some.std().fillna(1).clip(lower=1e-2).to_numpy(np.float32)

    def table(self, kind: str, frame: pd.DataFrame) -> pd.DataFrame:
        return frame.astype(np.float32).add_prefix(f"{self.name}:{kind}:")

    def sizes(self) -> np.ndarray:
        return np.bincount(self.owners, minlength=self.count + 1)

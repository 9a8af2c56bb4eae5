"""Ratings, dates and categories as the columns of a design matrix."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.columns import DATE, RATING

STARS = np.arange(1.0, 6.0)
MAX_KNOTS = 5
REVIEWS_A_KNOT = 500
MAX_LEVELS = 50
MIN_REVIEWS_A_LEVEL = 20


@dataclass(frozen=True)
class Covariate:
    """A rating is piecewise linear between whole stars, a date a natural cubic spline, anything else a category."""

    name: str
    knots: list[float]  # of a date, in days since 1970
    levels: list[str]  # of a category; rarer ones share the baseline
    typical: list[float]  # each column's mean, which stands in for an unknown value

    @classmethod
    def learn(cls, name: str, values: pd.Series) -> Self:
        known, knots, levels = values.dropna(), [], []
        if name == DATE and len(known):
            count = int(np.clip(len(known) // REVIEWS_A_KNOT, 2, MAX_KNOTS))
            knots = np.unique(np.quantile(_days(known), np.linspace(0.02, 0.98, count))).tolist()
        elif name not in (RATING, DATE):
            sizes = known.astype(str).value_counts().sort_index().nlargest(MAX_LEVELS)
            levels = sizes.index[sizes >= MIN_REVIEWS_A_LEVEL].tolist()
        columns = cls(name, knots, levels, [])._basis(known)
        return cls(name, knots, levels, (columns.sum(axis=0) / max(len(known), 1)).tolist())

    def columns(self, values: pd.Series) -> np.ndarray:
        """(len(values), len(typical))."""
        columns, known = np.tile(self.typical, (len(values), 1)), values.notna().to_numpy()
        columns[known] = self._basis(values[known])
        return columns

    def _basis(self, values: pd.Series) -> np.ndarray:
        if self.name == RATING:
            return np.clip(values.to_numpy(float)[:, None] - STARS[:-1], 0, 1)
        if self.name == DATE:
            return _natural_spline(_days(values), np.array(self.knots))
        return (pd.Index(self.levels).get_indexer(values.astype(str))[:, None] == np.arange(len(self.levels))) * 1.0


def design_matrix(covariates: list[Covariate], reviews: pd.DataFrame) -> np.ndarray:
    """(len(reviews), P), without an intercept."""
    return np.hstack([np.empty((len(reviews), 0)), *(each.columns(reviews[each.name]) for each in covariates)])


def _days(dates: pd.Series) -> np.ndarray:
    return dates.to_numpy("datetime64[D]").astype(float)


def _natural_spline(x: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """One column fewer than there are knots. Beyond the outer knots it stays level: a trend is not extrapolated."""
    if len(knots) < 2:
        return np.empty((len(x), 0))
    x = np.clip((x - knots[0]) / np.ptp(knots), 0, 1)[:, None]
    inner = (knots[:-1] - knots[0]) / np.ptp(knots)
    cubics = np.maximum(x - inner, 0) ** 3 / (1 - inner)
    return np.hstack([x, cubics[:, :-1] - cubics[:, -1:]])

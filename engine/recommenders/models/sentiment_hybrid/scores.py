"""The guest-by-venue matrix, with each review's sentiment in place of its stars."""

from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from engine.recommenders.pairs import latest_matrix
from engine.recommenders.stored import Stored
from engine.recommenders.visits import Visits, damped_means

DAMPING = 3.0
"""Average reviews that a guest's or a venue's usual score starts with."""


def sentiment_of(visits: Visits) -> np.ndarray:
    """(n_visits,) in [-5, 5], NaN for a review without text."""
    if "tone" not in visits.signals:
        return np.full(len(visits), np.nan)
    return visits.signals["tone"]["overall"].to_numpy(float)


def dates_of(visits: Visits) -> pd.Series:
    """(n_visits,), NaT where unknown."""
    return pd.Series(pd.NaT if visits.dates is None else visits.dates, range(len(visits)), "datetime64[s]")


@dataclass(frozen=True)
class Scores(Stored):
    """`matrix` (n_users + 1, n_venues) is T: each guest's latest score of each venue. A stored 0 is a neutral review.

    `years` and `calendar_years` are the ages of the reviews in `matrix.data`. `of_guest` (n_users + 1,) and `of_venue`
    (n_venues + 1,) are the usual scores, which stand in wherever a formula has nothing to average.
    """

    matrix: sparse.csr_array
    years: np.ndarray
    calendar_years: np.ndarray
    of_guest: np.ndarray
    of_venue: np.ndarray

    @classmethod
    def of(cls, visits: Visits, *, now: date | None = None) -> Self:
        """Ages count back from `now`, by default the last date. A later review is new, an undated one of median age."""
        matrix, chosen = latest_matrix(visits, sentiment_of(visits))
        users, venues, values = visits.users[chosen], visits.venues[chosen], matrix.data
        dates = dates_of(visits)
        end = pd.Timestamp(now or dates.max())
        mean = values.mean() if len(values) else 0.0
        return cls(
            matrix=matrix,
            years=_ages((end - dates.iloc[chosen]).dt.days / 365.25),
            calendar_years=_ages(end.year - dates.iloc[chosen].dt.year),
            of_guest=mean + damped_means(users, values - mean, visits.n_users, DAMPING),
            of_venue=mean + damped_means(venues, values - mean, visits.n_venues, DAMPING),
        )

    def holding(self, values: np.ndarray | float) -> sparse.csr_array:
        """A matrix with the same cells, holding `values` (one for all, or one for each) in place of the scores."""
        data = np.broadcast_to(values, self.matrix.nnz).copy()
        return sparse.csr_array((data, self.matrix.indices, self.matrix.indptr), self.matrix.shape)

    def freshness(self, half_life: float | None) -> np.ndarray:
        """f for each review: halved every `half_life` years or, given None, exp(-calendar years)."""
        exponents = self.calendar_years if half_life is None else self.years * np.log(2) / half_life
        return np.exp(-np.minimum(exponents, 600))  # never 0, or an only neighbour would count for nothing


def _ages(differences: pd.Series) -> np.ndarray:
    return differences.fillna(differences.median() if differences.notna().any() else 0).clip(lower=0).to_numpy(float)

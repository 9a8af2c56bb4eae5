"""What only long histories can tell: tastes in the stars, and which venues are reviewed one after the other."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from engine.recommenders.models.ease import QUICK_VENUES, EaseSettings, Liking, ease_weights
from engine.recommenders.models.from_history import histories_of, holding, pattern
from engine.recommenders.stored import Stored
from engine.recommenders.visits import Visits

LONG = 20
"""The reviews that a typical review's writer must have, for these features to repay their time."""
STARS, RUNS = (EaseSettings(penalty=penalty, max_venues=QUICK_VENUES) for penalty in (450.0, 300.0))
INDIFFERENT = 2.75
"""A visit with fewer stars counts against like venues. That the guest went at all, ALS already tells the ranker."""
RUN = 12
"""A guest's reviews are cut into overlapping runs of this many."""
GUEST_DAMPING = 4


def has_regulars(visits: Visits) -> bool:
    return bool(np.median(np.bincount(visits.users)[visits.users]) > LONG)


@dataclass(frozen=True)
class Regulars(Stored):
    """The matrices (n_venues, n_venues) are EASE's: `by_stars` on stars in place of visits, and `by_runs` on runs of
    reviews in place of guests. `stars` (n_venues,) is what an average guest gives.
    """

    stars: np.ndarray
    liking: Liking
    by_stars: sparse.csr_array
    by_runs: sparse.csr_array

    @classmethod
    def fit(cls, visits: Visits, stars: np.ndarray) -> Self:
        histories = histories_of(visits)
        liking = Liking.fit(histories, indifferent=INDIFFERENT)
        by_stars, by_runs = ease_weights(liking.of(histories), STARS), ease_weights(_runs(visits), RUNS)
        return cls(stars.astype(np.float32), liking, by_stars, by_runs)

    def scores(self, histories: sparse.csr_array) -> np.ndarray:
        """(n_guests, n_venues), by the stars."""
        return (self.liking.of(histories) @ self.by_stars).toarray()

    def features(
        self, histories: sparse.csr_array, candidates: np.ndarray, factors: np.ndarray
    ) -> dict[str, np.ndarray]:
        """Each is (n_guests, n_candidates). `factors` (n_venues, k) are ALS's."""
        visited, counts = pattern(histories), np.diff(histories.indptr)
        excess = histories.data - self.stars[histories.indices]
        generosity = np.add.reduceat(excess, histories.indptr[:-1]) / (counts + GUEST_DAMPING)
        surprises = holding(histories, excess - generosity.repeat(counts))

        def picked(scores: np.ndarray) -> np.ndarray:
            return np.take_along_axis(scores, candidates, axis=1)

        runs = picked((visited @ self.by_runs).toarray())
        strong = picked((visited @ self.by_runs.maximum(0).power(2)).toarray())
        return {
            "delight": picked(surprises @ factors @ factors.T),
            "stars_by_generosity": (self.stars - self.stars.mean())[candidates] * generosity[:, None],
            "runs": runs,
            "runs_share": np.log(np.maximum(runs, 0) / counts[:, None] + 1e-3),
            "runs_strong": np.log(strong / counts[:, None] + 1e-6),
        }


def _runs(visits: Visits) -> sparse.csr_array:
    """(n_runs, n_venues). Each visit is in two runs."""
    places = pd.Series(visits.users).groupby(visits.users).cumcount().to_numpy()
    halves = np.concatenate([places // (RUN // 2), places // (RUN // 2) + 1])
    runs = pd.factorize(halves * visits.n_users + np.tile(visits.users, 2))[0]
    ones = np.ones(len(runs), np.float32)
    return sparse.csr_array((ones, (runs, np.tile(visits.venues, 2))), shape=(runs.max() + 1, visits.n_venues)).sign()

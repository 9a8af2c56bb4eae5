"""What only long histories can tell: tastes in the stars, and which venues are reviewed one after the other."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from engine.recommenders.models.ease import QUICK_VENUES, EaseSettings, ease_weights
from engine.recommenders.models.from_history import pattern
from engine.recommenders.stored import Stored
from engine.recommenders.visits import Visits

LONG = 20
"""The other reviews that a review's writer must have, on average, for these features to repay their time."""
INDIFFERENT = 2.75
"""A visit with these stars says nothing for or against the venues that are like it."""
STARS = EaseSettings(penalty=450.0, max_venues=QUICK_VENUES)
WINDOWS = {"next": 2, "soon": 8}
GUEST_DAMPING = 4


def has_regulars(visits: Visits) -> bool:
    return bool(np.median(np.bincount(visits.users)[visits.users]) > LONG)


@dataclass(frozen=True)
class Regulars(Stored):
    """The matrices are (n_venues, n_venues). `by_stars` is EASE on stars in place of visits. In `next` and `soon`, a
    venue's row has the others' shares of the reviews written just before or after one of it.

    `stars` (n_venues,) is what an average guest gives.
    """

    stars: np.ndarray
    by_stars: sparse.csr_array
    next: sparse.csr_array
    soon: sparse.csr_array

    @classmethod
    def fit(cls, visits: Visits, histories: sparse.csr_array, stars: np.ndarray) -> Self:
        liking = _with(histories, histories.data - INDIFFERENT)
        by_stars = ease_weights(liking / np.float32(np.sqrt(np.mean(liking.data**2)) + 1e-6), STARS)
        return cls(stars.astype(np.float32), by_stars, *(_adjacent(visits, window) for window in WINDOWS.values()))

    def liking(self, histories: sparse.csr_array) -> np.ndarray:
        """(n_guests, n_venues)"""
        return (_with(histories, histories.data - INDIFFERENT) @ self.by_stars).toarray()

    def features(
        self, histories: sparse.csr_array, candidates: np.ndarray, factors: np.ndarray
    ) -> dict[str, np.ndarray]:
        """Each is (n_guests, n_candidates). `factors` (n_venues, k) are ALS's."""
        visited, counts = pattern(histories), np.diff(histories.indptr)
        excess = histories.data - self.stars[histories.indices]
        generosity = np.add.reduceat(excess, histories.indptr[:-1]) / (counts + GUEST_DAMPING)
        surprises = _with(histories, excess - generosity.repeat(counts))

        def picked(scores: np.ndarray) -> np.ndarray:
            return np.take_along_axis(scores, candidates, axis=1)

        features = {
            "delight": picked(surprises @ factors @ factors.T),
            "stars_by_generosity": (self.stars - self.stars.mean())[candidates] * generosity[:, None],
        }
        for name in WINDOWS:  # squared, so that one strong link counts for more than many weak ones
            links = (visited @ getattr(self, name).power(2)).toarray()
            features[f"reviewed_{name}"] = np.log(picked(links) / counts[:, None] + 1e-6)
        return features


def _with(histories: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((values.astype(np.float32), histories.indices, histories.indptr), histories.shape)


def _adjacent(visits: Visits, window: int) -> sparse.csr_array:
    pairs = visits.adjacent(window)
    shared = sparse.csr_array((np.ones(pairs.shape[1], np.float32), tuple(pairs)), shape=(visits.n_venues,) * 2)
    return sparse.diags_array(1 / (shared.sum(axis=1) + 10 * window)).tocsr() @ shared

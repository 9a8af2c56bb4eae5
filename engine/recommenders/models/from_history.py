"""What the models that score from a guest's visits share: they can score visits that they were not fitted on."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from engine.recommenders.pairs import latest_matrix
from engine.recommenders.stored import Stored
from engine.recommenders.visits import LIKED, Visits


@dataclass(frozen=True)
class FromHistory(Stored, ABC):
    """`visited` is (n_users + 1, n_venues), with an entry wherever the guest has been."""

    needs_ratings: ClassVar[bool] = False

    visited: sparse.csr_array

    @abstractmethod
    def score_histories(self, users: np.ndarray, histories: sparse.csr_array) -> np.ndarray:
        """As `score`, for guests whose visits are the rows of `histories` (len(users), n_venues)."""

    def score(self, users: np.ndarray) -> np.ndarray:
        return self.score_histories(users, self.visited[users])

    def score_history(self, user: int, venues: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        distinct, last = np.unique(np.asarray(venues, np.int32)[::-1], return_index=True)
        stars = np.nan_to_num(np.asarray(ratings, float)[::-1][last], nan=LIKED)
        history = sparse.csr_array((stars, distinct, [0, len(distinct)]), shape=(1, self.visited.shape[1]))
        return self.score_histories(np.array([user]), history)[0]


def histories_of(visits: Visits) -> sparse.csr_array:
    """(n_users + 1, n_venues): each guest's latest stars for a venue. A visit without any counts as liked."""
    return latest_matrix(visits, np.nan_to_num(visits.ratings, nan=LIKED).astype(np.float32))[0]


def holding(histories: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """The same visits, with `values` (histories.nnz,) in place of their stars."""
    return sparse.csr_array((values.astype(np.float32), histories.indices, histories.indptr), histories.shape)


def pattern(histories: sparse.csr_array) -> sparse.csr_array:
    """1 for each visit, whatever its stars."""
    return holding(histories, np.ones(histories.nnz))


def linking(histories: sparse.csr_array) -> sparse.csr_array:
    """The rows of guests with several venues: a guest of one links it to no other."""
    return histories[np.diff(histories.indptr) > 1]

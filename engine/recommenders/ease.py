"""EASE (Steck's linear autoencoder): each venue's visits regressed on the visits to all the others."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from scipy import linalg, sparse

from engine.recommenders.protocol import NO_OPINION
from engine.recommenders.settings import RecommenderSettings
from engine.recommenders.stored import Stored
from engine.recommenders.visits import Visits


@dataclass(frozen=True)
class Ease(Stored):
    """`weights` (n_venues, n_venues) is B: what a visit to the row's venue says for the column's."""

    needs_ratings: ClassVar[bool] = False

    visited: sparse.csr_array
    weights: sparse.csr_array

    @classmethod
    def fit(cls, visits: Visits, settings: RecommenderSettings, *, seed: int) -> Self:
        options, visited = settings.ease, visits.visited()
        linking = visited[np.diff(visited.indptr) > 1]
        modelled = np.argsort(-linking.sum(axis=0), kind="stable")[: options.max_venues]
        gram = (linking[:, modelled].T @ linking[:, modelled]).toarray(order="F")
        gram[np.diag_indices_from(gram)] += options.penalty
        weights = linalg.inv(gram, overwrite_a=True, check_finite=False)
        weights /= -weights.diagonal().copy()
        np.fill_diagonal(weights, 0)

        strongest = np.array([np.argsort(-np.abs(row), kind="stable")[: options.neighbours] for row in weights])
        values = np.take_along_axis(weights, strongest, axis=1).ravel()
        places = modelled.repeat(strongest.shape[1]), modelled[strongest].ravel()
        return cls(visited, sparse.csr_array((values, places), shape=(visits.n_venues, visits.n_venues)))

    def score(self, users: np.ndarray) -> np.ndarray:
        scores = (self.visited[users] @ self.weights).toarray()
        return np.where(scores > 0, scores, NO_OPINION)

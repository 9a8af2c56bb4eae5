"""Alternating least squares on who went where (Hu, Koren and Volinsky's implicit feedback model)."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from engine.recommenders.protocol import NO_OPINION
from engine.recommenders.settings import RecommenderSettings
from engine.recommenders.stored import Stored
from engine.recommenders.visits import Visits


@dataclass(frozen=True)
class Als(Stored):
    """Only the venues' factors are kept; a guest's are solved from their visits when a list is asked for.

    `venue_factors` (n_venues, factors) are whitened, so that Y'Y + penalty * I becomes the identity.
    """

    needs_ratings: ClassVar[bool] = False

    visited: sparse.csr_array
    venue_factors: np.ndarray
    confidence: float

    @classmethod
    def fit(cls, visits: Visits, settings: RecommenderSettings, *, seed: int) -> Self:
        from implicit.cpu.als import AlternatingLeastSquares

        options, visited = settings.als, visits.visited()
        factors = min(options.factors, visits.n_venues)
        linking = visited[np.diff(visited.indptr) > 1]  # a guest of one venue links it to no other
        if not linking.nnz:
            return cls(visited, np.zeros((visits.n_venues, factors), np.float32), options.confidence)

        # The largest singular value of a random matrix this full: the penalty must grow with the data to mean the same.
        noise = np.sqrt(linking.nnz / linking.shape[0]) + np.sqrt(linking.nnz / len(np.unique(linking.indices)))
        penalty = options.shrinkage * options.confidence * noise
        with threadpool_limits(1, "blas"):  # implicit runs threads of its own
            model = AlternatingLeastSquares(
                factors=factors,
                regularization=penalty,
                alpha=options.confidence,
                iterations=options.iterations,
                random_state=seed,
            )
            model.fit(sparse.csr_matrix(linking), show_progress=False)
        learned = model.item_factors.astype(float)
        root = np.linalg.cholesky(learned.T @ learned + penalty * np.eye(factors))
        return cls(visited, np.linalg.solve(root, learned.T).T.astype(np.float32), options.confidence)

    def score(self, users: np.ndarray) -> np.ndarray:
        histories = self.visited[users]
        tastes = np.zeros((len(users), self.venue_factors.shape[1]), np.float32)
        for position in range(len(users)):
            tastes[position] = self._taste(histories.indices[slice(*histories.indptr[position : position + 2])])
        scores = tastes @ self.venue_factors.T
        return np.where(scores > 0, scores, NO_OPINION)

    def _taste(self, venues: np.ndarray) -> np.ndarray:
        """The exact least-squares factors of a guest, from a system as small as their history (Woodbury)."""
        seen = self.venue_factors[venues]
        system = np.eye(len(venues)) + (self.confidence - 1) * seen @ seen.T
        return np.linalg.solve(system, np.full(len(venues), self.confidence)) @ seen

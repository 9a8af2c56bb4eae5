"""Alternating least squares on who went where (Hu, Koren and Volinsky's implicit feedback model)."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from pydantic import PositiveFloat, PositiveInt
from scipy import sparse
from threadpoolctl import threadpool_limits

from engine.recommenders.models.from_history import FromHistory
from engine.recommenders.protocol import NO_OPINION, Entry
from engine.recommenders.settings import ModelSettings, Section
from engine.recommenders.visits import Visits

CONFIDENCE_RANGE = (2, 40)


class AlsSettings(Section, frozen=True):
    key: ClassVar[str] = "als"

    factors: PositiveInt = 128
    iterations: PositiveInt = 12
    visit_weight: PositiveFloat = 0.15
    """What a guest's visits weigh together, as a multiple of all the venues that they did not go to."""
    shrinkage: PositiveFloat = 0.55
    """The penalty on the factors, as a multiple of the noise in the visit matrix."""


@dataclass(frozen=True)
class Als(FromHistory):
    """Only the venues' factors are kept; a guest's are solved from their visits when a list is asked for.

    `venue_factors` (n_venues, factors) are whitened, so that Y'Y + penalty * I becomes the identity.
    """

    venue_factors: np.ndarray
    confidence: float

    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        return visits.memo.get(
            "als", (settings.of(AlsSettings), seed), lambda: cls._fit(visits.visited(), settings.of(AlsSettings), seed)
        )

    @classmethod
    def _fit(cls, visited: sparse.csr_array, options: AlsSettings, seed: int) -> Self:
        from implicit.cpu.als import AlternatingLeastSquares

        factors = min(options.factors, visited.shape[1])
        linking = visited[np.diff(visited.indptr) > 1]  # a guest of one venue links it to no other
        if not linking.nnz:
            return cls(visited, np.zeros((visited.shape[1], factors), np.float32), 1.0)

        # Both follow the data's size. Where guests have seen much of the catalogue, not going says more; and the
        # penalty is set against the largest singular value of a random matrix that is as full.
        per_guest, n_visited = linking.nnz / linking.shape[0], len(np.unique(linking.indices))
        confidence = float(np.clip(options.visit_weight * n_visited / per_guest, *CONFIDENCE_RANGE))
        penalty = options.shrinkage * confidence * (np.sqrt(per_guest) + np.sqrt(linking.nnz / n_visited))
        with threadpool_limits(1, "blas"):  # implicit runs threads of its own
            model = AlternatingLeastSquares(
                factors=factors,
                regularization=penalty,
                alpha=confidence,
                iterations=options.iterations,
                random_state=seed,
            )
            model.fit(sparse.csr_matrix(linking), show_progress=False)
        learned = model.item_factors.astype(float)
        root = np.linalg.cholesky(learned.T @ learned + penalty * np.eye(factors))
        return cls(visited, np.linalg.solve(root, learned.T).T.astype(np.float32), confidence)

    def score_histories(self, users: np.ndarray, histories: sparse.csr_array) -> np.ndarray:
        tastes = np.zeros((len(users), self.venue_factors.shape[1]), np.float32)
        for position in range(len(users)):
            tastes[position] = self._taste(histories.indices[slice(*histories.indptr[position : position + 2])])
        scores = tastes @ self.venue_factors.T
        return np.where(scores > 0, scores, NO_OPINION)

    def _taste(self, venues: np.ndarray) -> np.ndarray:
        """The exact least-squares factors of a guest, by the smaller of two equivalent systems (Woodbury)."""
        seen = self.venue_factors[venues]
        if len(venues) > seen.shape[1]:
            system = np.eye(seen.shape[1]) + (self.confidence - 1) * seen.T @ seen
            return np.linalg.solve(system, self.confidence * seen.sum(axis=0))
        system = np.eye(len(venues)) + (self.confidence - 1) * seen @ seen.T
        return np.linalg.solve(system, np.full(len(venues), self.confidence)) @ seen


ENTRY = Entry(
    Als,
    settings=AlsSettings,
    title="ALS",
    summary="Hidden tastes and neighbourhoods, learned from who went where.",
    search_space={"factors": [32, 128, 192], "visit_weight": [0.05, 0.15, 0.5], "shrinkage": [0.25, 0.4, 0.55, 0.8]},
)

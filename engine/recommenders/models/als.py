"""Alternating least squares on who went where (Hu, Koren and Volinsky's implicit feedback model)."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Self

import numpy as np
from pydantic import PositiveFloat, PositiveInt
from scipy import sparse
from threadpoolctl import threadpool_limits

from engine.processes import IMPORTING, threads
from engine.recommenders.adaptation import adapted
from engine.recommenders.models.from_history import FromHistory, linking
from engine.recommenders.models.list_choice import best_for_lists
from engine.recommenders.protocol import NO_OPINION, Entry
from engine.recommenders.settings import ModelSettings, Section
from engine.recommenders.validation import Validation
from engine.recommenders.visits import Visits

MANY_VISITS = 100_000
"""With fewer, more threads would mostly wait for one another."""
CONFIDENCE_RANGE = (2, 40)


class AlsSettings(Section, frozen=True):
    key: ClassVar[str] = "als"
    ladders: ClassVar = {"shrinkage": (0.1, 0.2, 0.35, 0.55, 0.8, 1.2)}

    factors: PositiveInt = 128
    iterations: PositiveInt = 12
    visit_weight: PositiveFloat = 0.15
    """What a guest's visits weigh together, as a multiple of all the venues that they did not go to."""
    shrinkage: PositiveFloat = 0.55
    """The penalty on the factors, as a multiple of the noise in the visit matrix."""

    def choose(self, validation: Validation, settings: ModelSettings) -> Self:
        return best_for_lists(self, validation, partial(Als.of, seed=validation.seed), budget=3)


@dataclass(frozen=True)
class Als(FromHistory):
    """Only the venues' factors are kept; a guest's are solved from their visits when a list is asked for.

    `venue_factors` (n_venues, factors) are whitened, so that Y'Y + penalty * I becomes the identity.
    """

    venue_factors: np.ndarray
    confidence: float

    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        options = adapted(visits, settings, AlsSettings, seed=seed).of(AlsSettings)
        return visits.memo.get("als", (options, seed), lambda: cls.of(visits.visited(), options, seed))

    @classmethod
    def of(cls, visited: sparse.csr_array, options: AlsSettings, seed: int) -> Self:
        with IMPORTING:
            from implicit.cpu.als import AlternatingLeastSquares

        factors = min(options.factors, visited.shape[1])
        linked = linking(visited)
        if not linked.nnz:
            return cls(visited, np.zeros((visited.shape[1], factors), np.float32), 1.0)

        # Both follow the data's size. Where guests have seen much of the catalogue, not going says more; and the
        # penalty is set against the largest singular value of a random matrix that is as full.
        per_guest, n_visited = linked.nnz / linked.shape[0], len(np.unique(linked.indices))
        confidence = float(np.clip(options.visit_weight * n_visited / per_guest, *CONFIDENCE_RANGE))
        penalty = options.shrinkage * confidence * (np.sqrt(per_guest) + np.sqrt(linked.nnz / n_visited))
        with threadpool_limits(1, "blas"):  # implicit runs threads of its own
            model = AlternatingLeastSquares(
                factors=factors,
                regularization=penalty,
                alpha=confidence,
                iterations=options.iterations,
                random_state=seed,
                num_threads=threads() if linked.nnz > MANY_VISITS else 1,
            )
            model.fit(sparse.csr_matrix(linked), show_progress=False)
        learned = model.item_factors.astype(float)
        root = np.linalg.cholesky(learned.T @ learned + penalty * np.eye(factors))
        return cls(visited, np.linalg.solve(root, learned.T).T.astype(np.float32), confidence)

    def score_histories(self, users: np.ndarray, histories: sparse.csr_array) -> np.ndarray:
        tastes = np.zeros((len(users), self.venue_factors.shape[1]), np.float32)
        counts = np.diff(histories.indptr)
        for count in np.unique(counts[counts > 0]):
            alike = np.flatnonzero(counts == count)
            tastes[alike] = self._tastes(histories.indices[histories.indptr[alike, None] + np.arange(count)])
        scores = tastes @ self.venue_factors.T
        scores[scores <= 0] = NO_OPINION
        return scores

    def _tastes(self, venues: np.ndarray) -> np.ndarray:
        """The exact least-squares factors of guests with equally many `venues` (n_guests, n).

        By the smaller of two equivalent systems (Woodbury).
        """
        seen, extra = self.venue_factors[venues], np.float32(self.confidence - 1)
        across, (n_guests, count, factors) = seen.transpose(0, 2, 1), seen.shape
        if count > factors:
            tastes = np.linalg.solve(np.eye(factors) + extra * across @ seen, across.sum(axis=2, keepdims=True))
        else:
            tastes = across @ np.linalg.solve(np.eye(count) + extra * seen @ across, np.ones((n_guests, count, 1)))
        return self.confidence * tastes[..., 0]


ENTRY = Entry(
    Als,
    settings=AlsSettings,
    title="ALS",
    summary="Hidden tastes and neighbourhoods, learned from who went where.",
    search_space={"factors": [32, 128, 192], "visit_weight": [0.05, 0.15, 0.5], "shrinkage": [0.25, 0.4, 0.55, 0.8]},
)

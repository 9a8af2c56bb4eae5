"""Each guest's nearest reviewers. Only guests who share a venue are ever compared, a block at a time."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from engine.recommenders.models.sentiment_hybrid.scores import Scores
from engine.recommenders.tags import unit_rows

COMPARISONS_AT_ONCE = 1_000_000
GUESTS_AT_ONCE = 500
DECIMALS = 6
"""Similarities are rounded to this, so that equals tie and the earlier guest wins on any machine."""


class Neighbours:
    """Similarities of three kinds.

    - pearson: over the venues that both scored (two at least), each guest's scores less their own mean
    - cosine: of the two rows of scores
    - jaccard: venues that both scored, over venues that either did
    """

    def __init__(self, scores: Scores, similarity: str) -> None:
        self._similarity, self._scored = similarity, scores.holding(1.0)
        self._sizes = np.diff(scores.matrix.indptr)
        # A guest of one venue has no other to tell of, and in real files that is most guests.
        regulars = sparse.diags_array(self._sizes > 1, dtype=float).tocsr()
        self._regulars_of = (regulars @ self._scored).T.tocsr()
        means = scores.matrix.sum(axis=1) / np.maximum(self._sizes, 1)
        centred = scores.holding(scores.matrix.data - means.repeat(self._sizes))
        self._values = centred if similarity == "pearson" else unit_rows(scores.matrix)
        self._values_of = (regulars @ self._values).T.tocsr()
        self._squares_of = self._values_of.power(2)

    def blocks(self, users: np.ndarray) -> Iterator[np.ndarray]:
        """Positions in `users`, in runs whose comparisons fit in memory."""
        comparisons = self._scored[users] @ np.diff(self._regulars_of.indptr)
        runs = np.cumsum(comparisons / COMPARISONS_AT_ONCE + 1 / GUESTS_AT_ONCE).astype(int)
        return iter(np.split(np.arange(len(users)), np.flatnonzero(np.diff(runs)) + 1))

    def nearest(self, users: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Up to `count` links for each guest, nearest first: position in `users`, neighbour, similarity above 0."""
        links = self._similarities(users).tocoo()
        values = links.data.round(DECIMALS)
        useful = (values > 0) & (links.col != users[links.row])
        guests, others, values = links.row[useful], links.col[useful], values[useful]
        closeness = np.rint((1 - values) * 10**DECIMALS).astype(int)
        shape = max(len(users), 1), 10**DECIMALS + 1, len(self._sizes)
        order = np.argsort(np.ravel_multi_index((guests, closeness, others), shape))  # far quicker than a lexsort
        order = order[places_in_runs(guests[order]) < count]
        return guests[order], others[order], values[order]

    def _similarities(self, users: np.ndarray) -> sparse.csr_array:
        scored, values = self._scored[users], self._values[users]
        if self._similarity == "cosine":
            return values @ self._values_of
        shared = scored @ self._regulars_of
        if self._similarity == "jaccard":
            shared.data /= self._sizes[users].repeat(np.diff(shared.indptr)) + self._sizes[shared.indices] - shared.data
            return shared
        shared.data = (shared.data > 1).astype(float)
        shared.eliminate_zeros()
        own = shared.multiply(values.power(2) @ self._regulars_of)
        spreads = own.multiply(scored @ self._squares_of)
        spreads.data **= -0.5
        return spreads.multiply(values @ self._values_of)


def places_in_runs(keys: np.ndarray) -> np.ndarray:
    """Each item's place, from 0, in its run of equal keys: [7, 7, 7, 2, 2] gives [0, 1, 2, 0, 1]."""
    starts = np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1))
    return np.arange(len(keys)) - starts.repeat(np.diff(starts, append=len(keys)))

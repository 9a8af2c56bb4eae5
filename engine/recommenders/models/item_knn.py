"""Item-kNN: venues are alike if the same guests go to both."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from engine.recommenders.models.from_history import FromHistory, pattern
from engine.recommenders.protocol import NO_OPINION, Entry
from engine.recommenders.settings import RecommenderSettings
from engine.recommenders.visits import Visits


@dataclass(frozen=True)
class VenueWeights(FromHistory):
    """`weights` (n_venues, n_venues): what a visit to the row's venue says for the column's."""

    weights: sparse.csr_array

    def score_histories(self, users: np.ndarray, histories: sparse.csr_array) -> np.ndarray:
        scores = (pattern(histories) @ self.weights).toarray()
        return np.where(scores > 0, scores, NO_OPINION)


class ItemKnn(VenueWeights):
    """The weight of j after i is their shared guests over (n_i^1/2 * n_j^discount + damping); the nearest count."""

    @classmethod
    def fit(cls, visits: Visits, settings: RecommenderSettings, *, seed: int) -> Self:
        options, visited = settings.item_knn, visits.visited()
        guests = visited.sum(axis=0)
        shared = (visited.T @ visited).tocoo()
        rows, columns, counts = (part[shared.row != shared.col] for part in (shared.row, shared.col, shared.data))
        weights = counts / (np.sqrt(guests[rows]) * guests[columns] ** options.popularity_discount + options.damping)
        order = np.lexsort((columns, -weights, rows))
        nearest = order[np.arange(len(order)) - np.searchsorted(rows[order], rows[order]) < options.neighbours]
        return cls(visited, sparse.csr_array((weights[nearest], (rows[nearest], columns[nearest])), shape=shared.shape))


ENTRY = Entry(
    ItemKnn,
    title="Item-kNN",
    summary="The venues that share most guests with the guest's own.",
    search_space={"neighbours": [20, 200, 500], "damping": [1.0, 10.0, 100.0], "popularity_discount": [0.0, 0.3, 0.6]},
)

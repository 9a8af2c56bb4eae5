"""Item-kNN: venues are alike if the same guests go to both."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveInt
from scipy import sparse

from engine.recommenders.models.from_history import FromHistory, pattern
from engine.recommenders.protocol import NO_OPINION, Entry
from engine.recommenders.settings import ModelSettings, Section
from engine.recommenders.visits import Visits


class ItemKnnSettings(Section, frozen=True):
    key: ClassVar[str] = "item_knn"

    neighbours: PositiveInt = 200
    damping: NonNegativeFloat = 10.0
    popularity_discount: float = Field(0.3, ge=0, le=1)
    """0.5 gives the cosine; less leans towards popular venues."""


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
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        options, visited = settings.of(ItemKnnSettings), visits.visited()
        guests = visited.sum(axis=0)
        shared = (visited.T @ visited).tocoo()
        rows, columns, counts = (part[shared.row != shared.col] for part in (shared.row, shared.col, shared.data))
        weights = counts / (np.sqrt(guests[rows]) * guests[columns] ** options.popularity_discount + options.damping)
        order = np.lexsort((columns, -weights, rows))
        nearest = order[np.arange(len(order)) - np.searchsorted(rows[order], rows[order]) < options.neighbours]
        return cls(visited, sparse.csr_array((weights[nearest], (rows[nearest], columns[nearest])), shape=shared.shape))


ENTRY = Entry(
    ItemKnn,
    settings=ItemKnnSettings,
    title="Item-kNN",
    summary="The venues that share most guests with the guest's own.",
    search_space={"neighbours": [20, 200, 500], "damping": [1.0, 10.0, 100.0], "popularity_discount": [0.0, 0.3, 0.6]},
)

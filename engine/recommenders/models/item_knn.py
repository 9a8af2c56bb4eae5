"""Item-kNN: venues are alike if the same guests go to both."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveInt
from scipy import sparse

from engine.recommenders.adaptation import adapted
from engine.recommenders.models.from_history import FromHistory, pattern
from engine.recommenders.models.list_choice import best_for_lists
from engine.recommenders.protocol import NO_OPINION, Entry
from engine.recommenders.settings import ModelSettings, Section
from engine.recommenders.validation import Validation
from engine.recommenders.visits import Visits


class ItemKnnSettings(Section, frozen=True):
    key: ClassVar[str] = "item_knn"
    ladders: ClassVar = {"popularity_discount": (0.0, 0.15, 0.3, 0.5, 0.7), "neighbours": (10, 25, 70, 200, 600)}

    neighbours: PositiveInt = 200
    damping: NonNegativeFloat = 10.0
    popularity_discount: float = Field(0.3, ge=0, le=1)
    """0.5 gives the cosine; less leans towards popular venues."""

    def choose(self, validation: Validation, settings: ModelSettings) -> Self:
        return best_for_lists(self, validation, ItemKnn.of, budget=7)


@dataclass(frozen=True)
class VenueWeights(FromHistory):
    """`weights` (n_venues, n_venues): what a visit to the row's venue says for the column's."""

    weights: sparse.csr_array

    def score_histories(self, users: np.ndarray, histories: sparse.csr_array) -> np.ndarray:
        scores = (self.counted(histories) @ self.weights).toarray()
        return np.where(scores > 0, scores, NO_OPINION)

    def counted(self, histories: sparse.csr_array) -> sparse.csr_array:
        """What each visit counts for."""
        return pattern(histories)


class ItemKnn(VenueWeights):
    """The weight of j after i is their shared guests over (n_i^1/2 * n_j^discount + damping); the nearest count."""

    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        options = adapted(visits, settings, ItemKnnSettings, seed=seed).of(ItemKnnSettings)
        return visits.memo.get("item_knn", options, lambda: cls.of(visits.visited(), options))

    @classmethod
    def of(cls, visited: sparse.csr_array, options: ItemKnnSettings) -> Self:
        guests = visited.sum(axis=0)
        shared = sparse.csr_array(visited.T @ visited)
        rows, columns = np.arange(shared.shape[0]).repeat(np.diff(shared.indptr)), shared.indices
        weights = shared.data / (
            np.sqrt(guests[rows]) * guests[columns] ** options.popularity_discount + options.damping
        )
        weights[rows == columns] = 0
        for row in np.flatnonzero(np.diff(shared.indptr) > options.neighbours):
            own = weights[shared.indptr[row] : shared.indptr[row + 1]]
            own[np.argpartition(-own, options.neighbours)[options.neighbours :]] = 0
        kept = weights > 0
        return cls(visited, sparse.csr_array((weights[kept], (rows[kept], columns[kept])), shape=shared.shape))


ENTRY = Entry(
    ItemKnn,
    settings=ItemKnnSettings,
    title="Item-kNN",
    summary="The venues that share most guests with the guest's own.",
    search_space={"neighbours": [20, 200, 500], "damping": [1.0, 10.0, 100.0], "popularity_discount": [0.0, 0.3, 0.6]},
)

"""EASE (Steck's linear autoencoder): each venue's visits regressed on the visits to all the others."""

from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import PositiveFloat, PositiveInt
from scipy import linalg, sparse

from engine.recommenders.adaptation import adapted
from engine.recommenders.models.from_history import histories_of, holding, linking, pattern
from engine.recommenders.models.item_knn import VenueWeights
from engine.recommenders.models.list_choice import best_for_lists
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import ModelSettings, Section
from engine.recommenders.stored import Stored
from engine.recommenders.validation import Validation
from engine.recommenders.visits import Visits

QUICK_VENUES = 2_000
"""An inverse of this side takes a moment, so it can be repeated."""
_ROWS_AT_ONCE = 500


class EaseSettings(Section, frozen=True):
    key: ClassVar[str] = "ease"
    ladders: ClassVar = {"signal": ("visits", "stars"), "penalty": (5.0, 20.0, 70.0, 200.0, 600.0, 2_000.0, 6_000.0)}

    signal: Literal["visits", "stars"] = "visits"
    """Whether every visit counts alike, or by how well the guest liked it."""
    penalty: PositiveFloat = 200.0
    max_venues: PositiveInt = 12_000
    """Only the most visited venues are modelled: fitting takes a square matrix of this side."""
    neighbours: PositiveInt = 500
    """Weights kept for each venue."""

    def choose(self, validation: Validation, settings: ModelSettings) -> Self:
        histories, quick = histories_of(validation.known), min(self.max_venues, QUICK_VENUES)
        return best_for_lists(
            self, validation, lambda _, tried: Ease.of(histories, tried.with_values(max_venues=quick)), budget=6
        )


@dataclass(frozen=True)
class Liking(Stored):
    """How much a visit counts, from its stars: nothing at `indifferent`, and divided by `spread`, about 1 in size."""

    indifferent: float
    spread: float

    @classmethod
    def fit(cls, histories: sparse.csr_array, *, indifferent: float) -> Self:
        return cls(indifferent, float(np.sqrt(np.mean((histories.data - indifferent) ** 2))) + 1e-6)

    def of(self, histories: sparse.csr_array) -> sparse.csr_array:
        return holding(histories, (histories.data - self.indifferent) / self.spread)


@dataclass(frozen=True)
class Ease(VenueWeights):
    """Without `liking`, every visit counts as 1."""

    liking: Liking | None

    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        return cls.of(histories_of(visits), adapted(visits, settings, EaseSettings, seed=seed).of(EaseSettings))

    @classmethod
    def of(cls, histories: sparse.csr_array, options: EaseSettings) -> Self:
        liking = Liking.fit(histories, indifferent=1.0) if options.signal == "stars" else None
        return cls(histories, ease_weights((liking.of if liking else pattern)(histories), options), liking)

    def counted(self, histories: sparse.csr_array) -> sparse.csr_array:
        return self.liking.of(histories) if self.liking else pattern(histories)


def ease_weights(values: sparse.csr_array, options: EaseSettings) -> sparse.csr_array:
    """(n_venues, n_venues) from `values` (n_guests, n_venues), whose entries are of about size 1."""
    values, n_venues = linking(values), values.shape[1]
    modelled = np.argsort(-np.bincount(values.indices, minlength=n_venues), kind="stable")[: options.max_venues]
    gram = (values[:, modelled].T @ values[:, modelled]).toarray(order="F")
    gram[np.diag_indices_from(gram)] += options.penalty
    inverse = linalg.inv(gram, overwrite_a=True, check_finite=False).T  # symmetric, and rows are quicker to read
    inverse /= -inverse.diagonal().copy()
    np.fill_diagonal(inverse, 0)

    kept = min(options.neighbours, len(modelled))
    parts = np.split(inverse, range(_ROWS_AT_ONCE, len(inverse), _ROWS_AT_ONCE))
    strongest = np.vstack([np.argpartition(-np.abs(part), kept - 1, axis=1)[:, :kept] for part in parts])
    places = modelled.repeat(kept), modelled[strongest].ravel()
    return sparse.csr_array((np.take_along_axis(inverse, strongest, axis=1).ravel(), places), shape=(n_venues,) * 2)


ENTRY = Entry(
    Ease,
    settings=EaseSettings,
    title="EASE",
    summary="Guests who went to this venue also went to that one.",
    search_space={"penalty": [10.0, 30.0, 100.0, 200.0, 600.0, 2000.0]},
)

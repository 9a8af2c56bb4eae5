"""EASE (Steck's linear autoencoder): each venue's visits regressed on the visits to all the others."""

from typing import ClassVar, Self

import numpy as np
from pydantic import PositiveFloat, PositiveInt
from scipy import linalg, sparse

from engine.recommenders.models.item_knn import VenueWeights
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import ModelSettings, Section
from engine.recommenders.visits import Visits


class EaseSettings(Section, frozen=True):
    key: ClassVar[str] = "ease"

    penalty: PositiveFloat = 200.0
    max_venues: PositiveInt = 12_000
    """Only the most visited venues are modelled: fitting takes a square matrix of this side."""
    neighbours: PositiveInt = 500
    """Weights kept for each venue."""


class Ease(VenueWeights):
    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        options, visited = settings.of(EaseSettings), visits.visited()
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


ENTRY = Entry(
    Ease,
    settings=EaseSettings,
    title="EASE",
    summary="Guests who went to this venue also went to that one.",
    search_space={"penalty": [10.0, 30.0, 100.0, 200.0, 600.0, 2000.0]},
)

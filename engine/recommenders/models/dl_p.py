"""The ranking network with a persona in place of the guest's id."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
from scipy import sparse

from engine.recommenders.models.dl import DlSettings
from engine.recommenders.models.neural.forecaster import Examples
from engine.recommenders.models.neural.job import Weights
from engine.recommenders.personas.audiences import personas_and_audiences
from engine.recommenders.personas.documents import document_of, documents_of
from engine.recommenders.personas.fields import ProfileFields, one_hot, venue_fields, with_fields
from engine.recommenders.personas.model import Personas
from engine.recommenders.personas.settings import PersonaSettings
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import ModelSettings
from engine.recommenders.stored import Stored
from engine.recommenders.visits import UNKNOWN, Visits


class DlPSettings(DlSettings, frozen=True):
    key: ClassVar[str] = "dl_p"

    def examples(self, visits: Visits, settings: ModelSettings, *, seed: int) -> Examples:
        personas, audiences = personas_and_audiences(visits, settings.of(PersonaSettings), seed=seed)
        fields = ProfileFields.of(visits.venue_facts)
        sizes = (len(personas), *fields.sizes)
        types, rated = _types(personas.of_guest, documents_of(visits), fields, sizes), visits.rated()
        every_type = one_hot([*np.indices(sizes).reshape(len(sizes), -1)], sizes)
        return with_fields(
            replace(rated, users=types[rated.users], n_users=len(every_type)),
            _with_average(every_type, every_type[np.unique(types[rated.users])]),
            np.hstack([venue_fields(visits), _with_average(audiences.shares, audiences.shares)]),
            seed=seed,
        )


@dataclass(frozen=True)
class DlP(Stored):
    """A guest's type is their persona together with their profile fields; `types` is (n_users + 1,).

    The network is run ahead for every possible type, so a guest who changes persona only moves to another row. A
    venue's facts include its persona mix, which one without reviews has too.
    """

    needs_ratings: ClassVar[bool] = True

    personas: Personas
    fields: ProfileFields
    types: np.ndarray
    weights: Weights
    scale: np.ndarray

    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        weights = DlPSettings.train(visits, settings, seed=seed)
        personas, _ = personas_and_audiences(visits, settings.of(PersonaSettings), seed=seed)
        fields = ProfileFields.of(visits.venue_facts)
        types = _types(personas.of_guest, documents_of(visits), fields, (len(personas), *fields.sizes))
        return cls(personas, fields, types, weights, visits.scale)

    def predict(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        return np.clip(self.weights.of_pairs(self.types[users], venues), *self.scale)

    def score(self, users: np.ndarray) -> np.ndarray:
        types, positions = np.unique(self.types[users], return_inverse=True)
        return self.weights.of_catalogue(types)[positions]

    def score_history(self, user: int, venues: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        document = document_of(venues, ratings, len(self.fields.prices))
        sizes = (len(self.personas), *self.fields.sizes)
        return self.weights.of_catalogue(_types(self.personas.place(document)[1], document, self.fields, sizes))[0]


def _types(
    personas: np.ndarray, documents: sparse.csr_array, fields: ProfileFields, sizes: tuple[int, ...]
) -> np.ndarray:
    types = np.ravel_multi_index((personas.clip(0), *fields.values(documents)), sizes)
    return np.where(personas == UNKNOWN, UNKNOWN, types).astype(np.int32)


def _with_average(rows: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """`rows`, and for UNKNOWN a last one that is the mean of `usual`."""
    return np.vstack([rows, usual.mean(axis=0)])


ENTRY = Entry(
    DlP,
    settings=DlPSettings,
    parts=DlPSettings.parts,
    title="DL-P",
    summary="DL with the guest's persona in place of the guest.",
    search_space={
        "embedding": [4, 16, 64],
        "hidden": [8, 32, 128],
        "learning_rate": [0.003, 0.01, 0.03],
        "weight_decay": [1e-05, 0.0003, 0.003],
    },
)

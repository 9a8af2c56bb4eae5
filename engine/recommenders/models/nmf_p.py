"""NMF on the persona-by-venue matrix: a guest gets their persona's forecasts and their persona's list."""

import warnings
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from engine.processes import IMPORTING
from engine.recommenders.models.bias import Bias, BiasSettings
from engine.recommenders.personas.audiences import Audiences, personas_and_audiences
from engine.recommenders.personas.documents import document_of, with_stars
from engine.recommenders.personas.model import Personas
from engine.recommenders.personas.settings import PersonaSettings
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import ModelSettings
from engine.recommenders.stored import Stored
from engine.recommenders.visits import Visits, damped_means

LIKING_POWER = 2


@dataclass(frozen=True)
class NmfP(Stored):
    """Stars are `persona_factors` (n_personas + 1, k) times `venue_factors` (n_venues + 1, k).

    Sorting by stars alone gives every persona much the same list. A score is therefore `draw` (n_personas + 1,
    n_venues), how often the persona goes to the venue, times how much it likes it there.
    """

    needs_ratings: ClassVar[bool] = True

    personas: Personas
    audiences: Audiences
    persona_factors: np.ndarray
    venue_factors: np.ndarray
    draw: np.ndarray
    scale: np.ndarray

    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        options = settings.of(PersonaSettings)
        return cls.of(visits, *personas_and_audiences(visits, options, seed=seed), options, seed=seed)

    @classmethod
    def of(
        cls, visits: Visits, personas: Personas, audiences: Audiences, options: PersonaSettings, *, seed: int
    ) -> Self:
        rated = visits.rated() if np.isfinite(visits.ratings).any() else with_stars(visits)
        by_persona = replace(rated, users=personas.of_guest[rated.users].astype(np.int64), n_users=len(personas))
        factors = _factorise(_persona_matrix(by_persona, options.damping), options.factors, seed)
        return cls(personas, audiences, *factors, audiences.draw(personas.sizes), rated.scale)

    def predict(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        return self.stars(self.personas.of_guest[users], venues)

    def score(self, users: np.ndarray) -> np.ndarray:
        return self.score_personas(self.personas.of_guest[users])

    def score_history(self, user: int, venues: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        _, persona = self.personas.place(document_of(venues, ratings, self.draw.shape[1]))
        return self.score_personas(persona)[0]

    def stars(self, personas: np.ndarray, venues: np.ndarray) -> np.ndarray:
        """(n_pairs,). Either side may be UNKNOWN."""
        return np.clip(np.einsum("ij,ij->i", self.persona_factors[personas], self.venue_factors[venues]), *self.scale)

    def score_personas(self, personas: np.ndarray) -> np.ndarray:
        """(len(personas), n_venues). UNKNOWN gets the venues that everyone goes to and likes."""
        stars = np.clip(self.persona_factors[personas] @ self.venue_factors[:-1].T, *self.scale)
        return self.draw[personas] * (stars / max(self.scale[1], 1)) ** LIKING_POWER


def _persona_matrix(by_persona: Visits, damping: float) -> np.ndarray:
    """(n_personas + 1, n_venues + 1) mean stars. A thin or empty cell leans on its persona's and its venue's mean."""
    usual = Bias.of(by_persona, BiasSettings())
    expected = usual.mean + usual.guest[:, None] + usual.venue
    cells = np.ravel_multi_index((by_persona.users, by_persona.venues), expected.shape)
    surprises = damped_means(cells, by_persona.ratings - expected.flat[cells], expected.size, damping)
    return np.maximum(expected + surprises[:-1].reshape(expected.shape), 0.01)


def _factorise(matrix: np.ndarray, factors: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    with IMPORTING:
        from sklearn.decomposition import NMF
        from sklearn.exceptions import ConvergenceWarning

    model = NMF(min(factors, *matrix.shape), init="nndsvd", max_iter=200, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        persona_factors = model.fit_transform(matrix)
    return persona_factors, np.ascontiguousarray(model.components_.T)


ENTRY = Entry(
    NmfP,
    settings=PersonaSettings,
    title="NMF-P",
    summary="NMF on personas in place of guests: where the guest's persona goes and is happy.",
)

"""What every recommender offers. Models see numbers only; `IdMap` turns the file's ids into them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Protocol, Self, runtime_checkable

import numpy as np

from engine.recommenders.settings import ModelSettings, Section
from engine.recommenders.visits import Visits

NO_OPINION = -np.inf


class Recommender(Protocol):
    """A model that orders the catalogue for a guest."""

    needs_ratings: ClassVar[bool]

    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self: ...

    def score(self, users: np.ndarray) -> np.ndarray:
        """(len(users), n_venues), higher for a better pick, NO_OPINION where the model cannot say.

        The caller passes guests a block at a time and may change the result. A guest may be UNKNOWN.
        """

    def save(self, folder: Path) -> None: ...

    @classmethod
    def load(cls, folder: Path) -> Self: ...


@runtime_checkable
class Adaptive(Protocol):
    """A recommender that takes in new ratings without being fitted again."""

    def score_history(self, user: int, venues: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        """(n_venues,) as `score`, if the guest's whole history were these venues and ratings, oldest first."""


@runtime_checkable
class Shortlisting(Protocol):
    """A recommender that orders only a shortlist, and so must know of a filter before it draws one up."""

    def score_among(self, users: np.ndarray, allowed: np.ndarray) -> np.ndarray:
        """As `score`, with the shortlist taken from the venues of the mask `allowed` (n_venues,)."""


@runtime_checkable
class Forecaster(Protocol):
    """A recommender that also forecasts stars."""

    def predict(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        """(n_pairs,) stars, always finite and on the scale of the training ratings. Either side may be UNKNOWN."""


@dataclass(frozen=True)
class Entry:
    """What a model's file tells the registry, as its `ENTRY`."""

    model: type[Recommender]
    title: str
    summary: str
    needs_text: bool = False
    settings: type[Section] | None = None
    """Its section of the settings, which models may share."""
    unused: tuple[str, ...] = ()
    """The sensitive settings of a shared section that do nothing to this model."""
    parts: tuple[type[Section], ...] = ()
    """The sections of the other models that it is built on."""
    search_space: dict[str, list[float]] = field(default_factory=dict)
    """What tuning may change. A grid search tries these values; the adaptive one, any from the first to the last."""

    @property
    def forecasts_stars(self) -> bool:
        return issubclass(self.model, Forecaster)

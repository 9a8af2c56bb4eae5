"""A validation split of the training visits, small enough to try settings on."""

from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np

from engine.recommenders.visits import Visits

ASKED_SHARE = 0.15
MOST_VISITS = 60_000


class Predicts(Protocol):
    def predict(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray: ...


@dataclass(frozen=True)
class Validation:
    """The visits of `asked` are to be foreseen from those of `known`. Both number their guests alike, but anew.

    On a large file the two hold a sample of the training visits, so venues have fewer than in the final fit.
    `whole` is all of them, for a model that validates on parts that its final fit needs anyway.
    """

    known: Visits
    asked: Visits
    seed: int
    whole: Visits

    @classmethod
    def of(cls, visits: Visits, *, seed: int) -> Self:
        """Every model gets the same split, and so shares what is fitted on `known`."""
        known, asked = visits.memo.get("validation", seed, lambda: cls._draw(visits, seed))
        return cls(known, asked, seed, visits)

    @staticmethod
    def _draw(visits: Visits, seed: int) -> tuple[Visits, Visits]:
        rng = np.random.default_rng(seed)
        sample = visits.take(visits.of_some_guests(MOST_VISITS, rng))
        guests, users = np.unique(sample.users, return_inverse=True)
        sample = replace(sample, users=users.astype(np.int32), n_users=len(guests))
        asked = rng.permutation(len(sample)) < ASKED_SHARE * len(sample)
        return sample.take(~asked), sample.take(asked)

    @property
    def rated(self) -> Visits:
        """What a model of stars learns from."""
        return self.known.rated()

    def errors(self, model: Predicts) -> np.ndarray:
        """The squared error of each asked visit that has a rating."""
        asked = self.asked.rated()
        return (model.predict(asked.users, asked.venues) - asked.ratings) ** 2

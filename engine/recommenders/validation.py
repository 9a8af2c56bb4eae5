"""A validation split of the training visits, small enough to try settings on."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.recommenders.visits import Visits

ASKED_SHARE = 0.15
MOST_VISITS = 60_000


@dataclass(frozen=True)
class Validation:
    """The visits of `asked` are to be foreseen from those of `known`. Both number their guests alike, but anew.

    `sampled` is the share of the training visits that the two hold together: below 1 on a large file, where venues
    therefore have fewer visits than in the final fit.
    """

    known: Visits
    asked: Visits
    sampled: float
    seed: int

    @classmethod
    def of(cls, visits: Visits, *, seed: int) -> Self:
        """Every model gets the same split, and so shares what is fitted on `known`."""
        return visits.memo.get("validation", seed, lambda: cls._draw(visits, seed))

    @classmethod
    def _draw(cls, visits: Visits, seed: int) -> Self:
        rng = np.random.default_rng(seed)
        sample = visits.take(visits.of_some_guests(MOST_VISITS, rng))
        guests, users = np.unique(sample.users, return_inverse=True)
        sample = replace(sample, users=users.astype(np.int32), n_users=len(guests))
        asked = rng.permutation(len(sample)) < ASKED_SHARE * len(sample)
        return cls(sample.take(~asked), sample.take(asked), len(sample) / len(visits), seed)

    def rmse(self, forecasts: np.ndarray) -> float:
        """Of `forecasts` (len(asked),), over the visits that have a rating."""
        errors = (forecasts - self.asked.ratings)[np.isfinite(self.asked.ratings)]
        return float(np.sqrt(errors @ errors / max(len(errors), 1)))

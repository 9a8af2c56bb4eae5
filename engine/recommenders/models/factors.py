"""What SVD, SVD++ and NMF share: Surprise fits them, and we score from their factors, in batches."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from engine.recommenders.settings import Section
from engine.recommenders.stored import Stored
from engine.recommenders.visits import Visits

STARTING_SPREAD = 0.02
"""Of the random factors. Most guests have few ratings, so whatever they start with mostly stays, as noise."""


class FactorSettings(Section, frozen=True):
    """SVD and SVD++."""

    factors: PositiveInt = 20
    epochs: PositiveInt = 20
    learning_rate: PositiveFloat = 0.008
    regularisation: NonNegativeFloat = 0.2


@dataclass(frozen=True)
class Factors(Stored):
    """r = mu + b_u + b_i + p_u . q_i. Guest arrays have n_users + 1 rows and venue arrays n_venues + 1."""

    needs_ratings: ClassVar[bool] = True

    mean: float
    guest_bias: np.ndarray
    venue_bias: np.ndarray
    guest_factors: np.ndarray
    venue_factors: np.ndarray
    scale: np.ndarray

    def predict(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        fit = np.einsum("ij,ij->i", self.guest_factors[users], self.venue_factors[venues])
        return np.clip(self.mean + self.guest_bias[users] + self.venue_bias[venues] + fit, *self.scale)

    def score(self, users: np.ndarray) -> np.ndarray:
        fit = self.guest_factors[users] @ self.venue_factors[:-1].T
        return self.mean + self.guest_bias[users, None] + self.venue_bias[:-1] + fit


class SurpriseData:
    """Rated visits as a Surprise training set, which numbers only the guests and venues that have a rating."""

    def __init__(self, visits: Visits, *, seed: int) -> None:
        from surprise import Trainset

        self.visits = visits
        self.rated_users, self.users = np.unique(visits.users, return_inverse=True)
        self.rated_venues, self.venues = np.unique(visits.venues, return_inverse=True)
        by_user: dict[int, list] = {}
        by_venue: dict[int, list] = {}
        order = np.random.default_rng(seed).permutation(len(visits))  # files come sorted, which misleads the descent
        for user, venue, rating in zip(
            self.users[order].tolist(), self.venues[order].tolist(), visits.ratings[order].tolist(), strict=True
        ):
            by_user.setdefault(user, []).append((venue, rating))
            by_venue.setdefault(venue, []).append((user, rating))
        self.trainset = Trainset(by_user, by_venue, len(by_user), len(by_venue), len(visits), visits.scale, {}, {})

    def state(self, fitted: Any, *, biased: bool = True) -> dict[str, Any]:
        """The fields of `Factors`, from a fitted Surprise model."""
        n_users, n_venues = self.visits.n_users, self.visits.n_venues
        return {
            "mean": float(self.trainset.global_mean) if biased else 0.0,
            "guest_bias": _spread(fitted.bu, self.rated_users, n_users, 0),
            "venue_bias": _spread(fitted.bi, self.rated_venues, n_venues, 0),
            # Without biases, zero factors would forecast no stars at all: a stranger gets the average ones.
            "guest_factors": _spread(fitted.pu, self.rated_users, n_users, 0 if biased else fitted.pu.mean(axis=0)),
            "venue_factors": _spread(fitted.qi, self.rated_venues, n_venues, 0 if biased else fitted.qi.mean(axis=0)),
            "scale": self.visits.scale,
        }


def _spread(learned: np.ndarray, numbers: np.ndarray, count: int, default: float | np.ndarray) -> np.ndarray:
    table = np.full((count + 1, *learned.shape[1:]), default, np.float32)
    table[numbers] = learned
    return table

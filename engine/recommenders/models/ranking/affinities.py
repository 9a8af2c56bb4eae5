"""Whether a guest's reviews resemble a candidate's: in topics, dishes, length and period."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from engine.recommenders.features.averages import Side
from engine.recommenders.features.profiles import dish_tastes
from engine.recommenders.stored import FILE_NAME, Stored
from engine.recommenders.visits import Visits

MATCHED_SIGNALS: tuple[str, ...] = ("topic", "length")
PERIODS = 8
ERAS = 24
GUEST_BLUR, VENUE_BLUR = 0.05, 0.12
"""As shares of all the reviews in order of time."""
GUEST_ERA_DAMPING, VENUE_ERA_DAMPING, REVIEW_WEIGHT = 2.0, 3.0, 10


@dataclass(frozen=True)
class Affinities(Stored):
    """`guests` (n_users + 1, k) and `venues` (n_venues + 1, k) are leanings away from the average review.

    `kinds` (k,) says what each column is about; a kind's feature is the dot product of its columns.
    `guest_eras` (n_users + 1, n) weighs a guest's reviews by stretch of time, and `venue_eras` (n_venues + 1, n) is
    how many times busier than the rest a venue was around each.
    """

    kinds: np.ndarray
    guests: np.ndarray
    venues: np.ndarray
    guest_tastes: sparse.csr_array
    venue_tastes: sparse.csr_array
    guest_eras: sparse.csr_array = field(metadata={FILE_NAME: "guest_months"})
    venue_eras: np.ndarray = field(metadata={FILE_NAME: "venue_months"})

    @classmethod
    def fit(cls, visits: Visits) -> Self:
        guests, venues = (
            Side("guest", visits.users, visits.n_users, 1),
            Side("venue", visits.venues, visits.n_venues, 6),
        )
        signals = {kind: visits.signals[kind] for kind in MATCHED_SIGNALS if kind in visits.signals}
        times = visits.times()
        signals["period"] = _periods(times)
        guest_leanings, venue_leanings = (
            np.hstack([side.leanings(kind, frame) for kind, frame in signals.items()]) for side in (guests, venues)
        )
        kinds = np.array([kind for kind, frame in signals.items() for _ in frame])
        return cls(
            kinds,
            guest_leanings,
            venue_leanings,
            *dish_tastes(guests, venues, visits),
            *_eras(guests, venues, times),
        )

    def features(self, users: np.ndarray, candidates: np.ndarray) -> dict[str, np.ndarray]:
        """Each is (n_guests, n_candidates)."""
        needed, positions = np.unique(candidates, return_inverse=True)

        def picked(matches: np.ndarray) -> np.ndarray:
            return np.take_along_axis(matches, positions.reshape(candidates.shape), axis=1)

        guests, venues, eras = self.guests[users], self.venues[needed], self.guest_eras[users].toarray()
        features = {
            f"{kind}_match": picked(guests[:, self.kinds == kind] @ venues[:, self.kinds == kind].T)
            for kind in np.unique(self.kinds)
        }
        busy = picked(eras @ self.venue_eras[needed].T) + GUEST_ERA_DAMPING
        features["month_match"] = np.log(busy / (eras.sum(axis=1, keepdims=True) + GUEST_ERA_DAMPING))
        return features | {"dish_match": picked(self.guest_tastes[users] @ self.venue_tastes[needed].toarray().T)}


def _periods(times: np.ndarray) -> pd.DataFrame:
    """(n_visits, PERIODS): in which equally full stretch of time each review falls, blurred into the adjacent ones.

    Venues open and close and guests move, so a guest and a venue that were active together are likelier to meet.
    """
    places = times[:, None] * PERIODS
    return pd.DataFrame(np.exp(-np.abs(places - np.arange(PERIODS, dtype=np.float32) - 0.5)))


def _eras(guests: Side, venues: Side, times: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
    dated = np.flatnonzero(np.isfinite(times))
    eras = np.minimum(times[dated] * ERAS, ERAS - 1).astype(int)
    marks = sparse.csr_array((np.ones(len(dated), np.float32), (dated, eras)), shape=(len(times), ERAS))
    counts, usual = sparse.csr_array(venues.totals(marks)).toarray(), (marks.sum(axis=0) + 1e-3) / max(len(dated), 1)

    def blur(width: float) -> np.ndarray:
        near = linalg.toeplitz(np.exp(-np.arange(ERAS) / ERAS / width)) * usual
        return near / near.sum(axis=1, keepdims=True)

    busy = counts @ blur(VENUE_BLUR) / (usual @ blur(VENUE_BLUR))
    lifts = (busy + VENUE_ERA_DAMPING) / (counts.sum(axis=1, keepdims=True) + VENUE_ERA_DAMPING)
    return sparse.csr_array(guests.totals(marks)) * REVIEW_WEIGHT, (lifts @ blur(GUEST_BLUR).T).astype(np.float32)

"""Whether a guest's reviews resemble a candidate's: in topics, dishes, length and period."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from engine.recommenders.features.averages import Side
from engine.recommenders.features.profiles import dish_tastes
from engine.recommenders.stored import Stored
from engine.recommenders.visits import UNKNOWN, Visits

MATCHED_SIGNALS: tuple[str, ...] = ("topic", "length")
PERIODS = 8
MONTHS = 72
GUEST_MONTH_DAMPING, VENUE_MONTH_DAMPING = 2.0, 10.0


@dataclass(frozen=True)
class Affinities(Stored):
    """`guests` (n_users + 1, k) and `venues` (n_venues + 1, k) are leanings away from the average review.

    `kinds` (k,) says what each column is about; a kind's feature is the dot product of its columns.
    `guest_months` (n_users + 1, MONTHS) counts reviews by month, and `venue_months` (n_venues + 1, MONTHS) is how
    many times busier than the rest a venue was in each.
    """

    kinds: np.ndarray
    guests: np.ndarray
    venues: np.ndarray
    guest_tastes: sparse.csr_array
    venue_tastes: sparse.csr_array
    guest_months: sparse.csr_array
    venue_months: np.ndarray

    @classmethod
    def fit(cls, visits: Visits) -> Self:
        guests, venues = (
            Side("guest", visits.users, visits.n_users, 1),
            Side("venue", visits.venues, visits.n_venues, 6),
        )
        signals = {kind: visits.signals[kind] for kind in MATCHED_SIGNALS if kind in visits.signals}
        signals["period"] = _periods(visits)
        guest_leanings, venue_leanings = (
            np.hstack([_leanings(side, kind, frame) for kind, frame in signals.items()]) for side in (guests, venues)
        )
        kinds = np.array([kind for kind, frame in signals.items() for _ in frame])
        return cls(
            kinds,
            guest_leanings,
            venue_leanings,
            *dish_tastes(guests, venues, visits),
            *_months(guests, venues, visits),
        )

    def features(self, users: np.ndarray, candidates: np.ndarray) -> dict[str, np.ndarray]:
        """Each is (n_guests, n_candidates)."""
        features = {}
        for kind in np.unique(self.kinds):
            columns = self.kinds == kind
            guests, venues = self.guests[users][:, columns], self.venues[:, columns][candidates]
            features[f"{kind}_match"] = np.einsum("gk,gck->gc", guests, venues)
        months = self.guest_months[users].toarray()
        busy = np.einsum("gm,gcm->gc", months, self.venue_months[candidates]) + GUEST_MONTH_DAMPING
        features["month_match"] = np.log(busy / (months.sum(axis=1, keepdims=True) + GUEST_MONTH_DAMPING))
        needed, positions = np.unique(candidates, return_inverse=True)
        matches = self.guest_tastes[users] @ self.venue_tastes[needed].toarray().T
        return features | {"dish_match": np.take_along_axis(matches, positions.reshape(candidates.shape), axis=1)}


def _leanings(side: Side, kind: str, frame: pd.DataFrame) -> np.ndarray:
    means = side.means(kind, frame).to_numpy()
    return (means - means[UNKNOWN]) / frame.std().fillna(1).clip(lower=1e-3).to_numpy(np.float32)


def _periods(visits: Visits) -> pd.DataFrame:
    """(n_visits, PERIODS): in which equally full stretch of time each review falls, blurred into the adjacent ones.

    Venues open and close and guests move, so a guest and a venue that were active together are likelier to meet.
    """
    dates = pd.Series(np.full(len(visits), np.nan) if visits.dates is None else visits.dates)
    places = dates.rank(pct=True).to_numpy(np.float32)[:, None] * PERIODS
    return pd.DataFrame(np.exp(-np.abs(places - np.arange(PERIODS, dtype=np.float32) - 0.5)))


def _months(guests: Side, venues: Side, visits: Visits) -> tuple[sparse.csr_array, np.ndarray]:
    """Months count back from the latest review; the last one takes all that are older."""
    dates = np.full(len(visits), "NaT", "datetime64[M]") if visits.dates is None else visits.dates
    dated = np.flatnonzero(~np.isnat(dates))
    months = dates[dated].astype("datetime64[M]").astype(int)
    ages = np.minimum(months.max(initial=0) - months, MONTHS - 1)
    marks = sparse.csr_array((np.ones(len(dated), np.float32), (dated, ages)), shape=(len(visits), MONTHS))
    counts, usual = sparse.csr_array(venues.totals(marks)).toarray(), (marks.sum(axis=0) + 1e-3) / max(len(dated), 1)
    lifts = (counts / usual + VENUE_MONTH_DAMPING) / (counts.sum(axis=1, keepdims=True) + VENUE_MONTH_DAMPING)
    return sparse.csr_array(guests.totals(marks)), lifts.astype(np.float32)

"""What a model learns from: who went where, their stars, and what their reviews said."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from engine.recommenders.memo import Memo

UNKNOWN = -1
"""The number of a guest or venue that a model has not met. Tables keep a last row for it, so it needs no branch."""
LIKED = 4.0
"""The fewest stars that count as liking a venue."""
MIN_RATINGS = 10
"""The fewest ratings that a model of stars is fitted on."""


@dataclass(frozen=True)
class Tastes:
    """The TF-IDF of telling dishes: `weights` is (n_visits, n_dishes), and `dishes` starts with the commonest."""

    dishes: tuple[str, ...]
    weights: sparse.csr_array


@dataclass(frozen=True)
class Visits:
    """One entry per review. Guests and venues are numbered from 0; `ratings` is NaN where there is none.

    `venue_facts` has a row per venue of the catalogue: name, cuisine, tags, price, latitude and longitude.
    `signals` maps a kind (sub_rating, length, tone, theme, point, topic, dish_tone, trait) to a frame with a row per
    visit, NaN where the review says nothing. Any kind may be absent. `dates` is datetime64, NaT where unknown.
    """

    users: np.ndarray
    venues: np.ndarray
    ratings: np.ndarray
    n_users: int
    venue_facts: pd.DataFrame
    signals: dict[str, pd.DataFrame] = field(default_factory=dict)
    tastes: Tastes | None = None
    dates: np.ndarray | None = None
    memo: Memo = field(default_factory=Memo, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.users)

    @property
    def n_venues(self) -> int:
        return len(self.venue_facts)

    @property
    def scale(self) -> np.ndarray:
        """The lowest and the highest rating given."""
        return np.array([np.nanmin(self.ratings), np.nanmax(self.ratings)])

    def take(self, chosen: np.ndarray) -> Self:
        """The visits of a boolean mask, with guests and venues numbered as before."""
        if chosen.all():
            return self
        return replace(
            self,
            users=self.users[chosen],
            venues=self.venues[chosen],
            ratings=self.ratings[chosen],
            signals={kind: frame[chosen] for kind, frame in self.signals.items()},
            tastes=self.tastes and replace(self.tastes, weights=self.tastes.weights[chosen]),
            dates=None if self.dates is None else self.dates[chosen],
        )

    def rated(self) -> Self:
        unrated = np.isnan(self.ratings)
        return self.memo.get("rated", None, lambda: self.take(~unrated)) if unrated.any() else self

    def visited(self) -> sparse.csr_array:
        """(n_users + 1, n_venues): 1 where the guest has reviewed the venue. The last row, UNKNOWN, is empty."""
        ones = np.ones(len(self), np.float32)
        matrix = sparse.csr_array((ones, (self.users, self.venues)), shape=(self.n_users + 1, self.n_venues))
        matrix.data[:] = 1
        return matrix

    def of_some_guests(self, most: int, rng: np.random.Generator) -> np.ndarray:
        """A mask of at most `most` visits: the whole histories of random guests, but for the last one drawn."""
        if len(self) <= most:
            return np.ones(len(self), bool)
        chosen = np.zeros(len(self), bool)
        chosen[np.argsort(rng.permutation(self.n_users)[self.users], kind="stable")[:most]] = True
        return chosen

    def times(self) -> np.ndarray:
        """(n_visits,): the share of the dated visits that came before each, NaN without a date."""
        dates = pd.Series(np.full(len(self), np.nan) if self.dates is None else self.dates)
        return self.memo.get("times", None, lambda: dates.rank(pct=True).to_numpy(np.float32))

    def adjacent(self, window: int) -> np.ndarray:
        """(2, n_pairs): the venues of visits by one guest that are at most `window` apart, in both orders."""
        order = np.argsort(self.users, kind="stable")
        users, venues = self.users[order], self.venues[order]
        pairs = np.hstack(
            [np.array([venues[gap:], venues[:-gap]])[:, users[gap:] == users[:-gap]] for gap in range(1, window + 1)]
        )
        return np.hstack([pairs, pairs[::-1]])

    def among_latest(self, limit: int) -> np.ndarray:
        """A mask of each guest's last `limit` visits, which bounds work that is quadratic in a guest's history."""
        return pd.Series(self.users).groupby(self.users).cumcount(ascending=False).to_numpy() < limit


def damped_means(keys: np.ndarray, values: np.ndarray, n_keys: int, damping: float) -> np.ndarray:
    """(n_keys + 1,): each key's mean of `values`, as if it also had `damping` zeros. The last entry, UNKNOWN, is 0."""
    return np.bincount(keys, values, n_keys + 1) / (np.bincount(keys, minlength=n_keys + 1) + damping)

"""Profiles of every guest and venue, and the features of a pair."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from engine.recommenders.features.averages import Side
from engine.recommenders.features.factors import factor_features
from engine.recommenders.features.history import History
from engine.recommenders.features.stars import guest_facts, star_columns, star_products, venue_facts
from engine.recommenders.models.bfm import Bfm, BfmSettings
from engine.recommenders.models.bias import Bias, BiasSettings
from engine.recommenders.settings import ModelSettings, Section
from engine.recommenders.stored import Stored
from engine.recommenders.tags import unit_rows
from engine.recommenders.visits import LIKED, UNKNOWN, Visits

PARTS: tuple[type[Section], ...] = (BiasSettings, BfmSettings)
"""The sections of the settings that profiles depend on."""
GUEST_DAMPING = 2.0
VENUE_DAMPING = 15.0
NAMED_DISHES = 10
"""Dishes with a column of their own. All the telling dishes count towards the match."""


@dataclass(frozen=True)
class Profiles(Stored):
    """`guests` has n_users + 1 rows and `venues` n_venues + 1; the last is the average, for UNKNOWN.

    `attention` (n_users + 1, n_themes) is how often each guest raises each theme.
    The tastes (n + 1, n_dishes) are TF-IDF sums of unit length: a venue's comes from the reviews that liked it.
    `factors` is missing from analyses that are older than it.
    """

    guests: pd.DataFrame
    venues: pd.DataFrame
    history: History
    attention: np.ndarray
    guest_tastes: sparse.csr_array
    venue_tastes: sparse.csr_array
    factors: Bfm | None

    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int = 0) -> Self:
        """Every visit must have a rating."""
        depends_on = *map(settings.of, PARTS), seed
        return visits.memo.get("profiles", depends_on, lambda: cls._fit(visits, settings, seed))

    @classmethod
    def _fit(cls, visits: Visits, settings: ModelSettings, seed: int) -> Self:
        guests = Side("guest", visits.users, visits.n_users, GUEST_DAMPING)
        venues = Side("venue", visits.venues, visits.n_venues, VENUE_DAMPING)
        bias = Bias.of(visits, settings.of(BiasSettings))
        surprises = visits.ratings - bias.predict(visits.users, visits.venues)
        guest_tastes, venue_tastes = dish_tastes(guests, venues, visits)
        themes = visits.signals.get("theme", pd.DataFrame(index=range(len(visits))))
        blocks = [
            (
                star_columns(guests, visits, bias.guest, bias.venue[visits.venues], surprises),
                star_columns(venues, visits, bias.venue, bias.guest[visits.users], surprises),
            ),
            (guest_facts(guests, visits), venue_facts(venues, visits, bias)),
            *(_signal_columns(kind, guests, venues, visits) for kind in visits.signals),
            (_dish_columns(guests, guest_tastes, visits), _dish_columns(venues, venue_tastes, visits)),
        ]
        return cls(
            guests=pd.concat([guest for guest, _ in blocks], axis=1),
            venues=pd.concat([venue for _, venue in blocks], axis=1),
            history=History.fit(visits, surprises),
            attention=guests.means("theme", themes.notna()).to_numpy(np.float32),
            guest_tastes=guest_tastes,
            venue_tastes=venue_tastes,
            factors=Bfm.of(visits, settings.of(BfmSettings), seed=seed),
        )

    def features(self, users: np.ndarray, venues: np.ndarray) -> pd.DataFrame:
        """A float32 row per pair, with the columns that `Feature.parse` reads."""
        guest = self.guests.take(users).reset_index(drop=True)
        venue = self.venues.take(venues).reset_index(drop=True)
        pair = self.history.features(users, venues) | star_products(guest, venue, self.guests.iloc[UNKNOWN])
        if self.factors:
            pair |= factor_features(self.factors, users, venues, guest, venue)
        for kind in ("topic", "trait", "point"):
            guest_leaning, venue_leaning = _leaning(guest, self.guests, kind), _leaning(venue, self.venues, kind)
            if guest_leaning.shape[1]:
                pair[f"pair:{kind}:match"] = _cosines(guest_leaning, venue_leaning)
        if self.attention.shape[1]:
            interest = self.attention[users] - self.attention[UNKNOWN]
            pair["pair:theme:match"] = (interest * _leaning(venue, self.venues, "theme")).sum(axis=1)
        if self.guest_tastes.shape[1]:
            pair["pair:dish:match"] = (self.guest_tastes[users] * self.venue_tastes[venues]).sum(axis=1)
        return pd.concat([guest, venue, pd.DataFrame(pair, dtype=np.float32)], axis=1)


def _signal_columns(kind: str, guests: Side, venues: Side, visits: Visits) -> tuple[pd.DataFrame, pd.DataFrame]:
    signal = visits.signals[kind]
    if kind != "trait":
        return guests.means(kind, signal), venues.means(kind, signal)
    # A guest's personality counts each review by its length; a venue's is that of the guests who rated it above 4.
    lengths = (
        np.exp(visits.signals["length"]["length"].fillna(0)) if "length" in visits.signals else np.ones(len(signal))
    )
    guest = guests.means(kind, signal, np.asarray(lengths / lengths.mean()))
    fans = guest.take(visits.users).set_axis(signal.columns, axis=1)
    return guest, venues.means(kind, fans, visits.ratings > LIKED)


def dish_tastes(guests: Side, venues: Side, visits: Visits) -> tuple[sparse.csr_array, sparse.csr_array]:
    weights = visits.tastes.weights if visits.tastes else sparse.csr_array((len(visits), 0), dtype=np.float32)
    return unit_rows(guests.totals(weights)), unit_rows(venues.totals(weights, ~(visits.ratings < LIKED)))


def _dish_columns(side: Side, tastes: sparse.csr_array, visits: Visits) -> pd.DataFrame:
    dishes = list(visits.tastes.dishes[:NAMED_DISHES]) if visits.tastes else []
    return side.table("dish", pd.DataFrame(tastes[:, : len(dishes)].toarray(), columns=dishes))


def _leaning(rows: pd.DataFrame, table: pd.DataFrame, kind: str) -> np.ndarray:
    """How the `rows` of a profile table differ from its average, in the columns of one kind."""
    columns = [at for at, key in enumerate(table.columns.tolist()) if key.split(":")[1] == kind]
    return rows.iloc[:, columns].to_numpy(np.float32) - table.iloc[UNKNOWN:].to_numpy(np.float32)[:, columns]


def _cosines(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Row by row; near 0 where either side is average, to within rounding."""
    return (left * right).sum(axis=1) / ((np.linalg.norm(left, axis=1) + 1e-4) * (np.linalg.norm(right, axis=1) + 1e-4))

"""How a guest rated the venues that resemble the one in question."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.columns import CUISINE, NAME, PRICE
from engine.recommenders.places import km_between, venue_points
from engine.recommenders.stored import Stored
from engine.recommenders.visits import Visits

MAX_HISTORY = 100
DAMPING = 2.0
NEARBY_KM = 2.0


def venue_families(facts: pd.DataFrame) -> pd.DataFrame:
    """(n_venues + 1) rows: a number for each venue's chain (its name), cuisine and price level, or -1 without one."""
    labels = {"chain": facts[NAME].str.casefold(), "cuisine": facts[CUISINE], "price": facts[PRICE]}
    return pd.DataFrame({family: np.append(pd.factorize(label)[0], -1) for family, label in labels.items()})


@dataclass(frozen=True)
class History(Stored):
    """Visits sorted by guest: guest u's are `starts[u]` to `starts[u] + lengths[u]`.

    A visit's `surprise` is its rating less the bias model's. `places` (n_venues + 1, 3) are the venues' points.
    """

    starts: np.ndarray
    lengths: np.ndarray
    venues: np.ndarray
    surprises: np.ndarray
    families: pd.DataFrame
    places: np.ndarray

    @classmethod
    def fit(cls, visits: Visits, surprises: np.ndarray) -> Self:
        recent = np.flatnonzero(visits.among_latest(MAX_HISTORY))
        order = recent[np.argsort(visits.users[recent], kind="stable")]
        lengths = np.bincount(visits.users[order], minlength=visits.n_users + 1)
        return cls(
            starts=lengths.cumsum() - lengths,
            lengths=lengths,
            venues=visits.venues[order],
            surprises=surprises[order].astype(np.float32),
            families=venue_families(visits.venue_facts),
            places=venue_points(visits.venue_facts),
        )

    def features(self, users: np.ndarray, venues: np.ndarray) -> dict[str, np.ndarray]:
        """For each pair, the guest's mean surprise at this venue, its chain, cuisine, price level and neighbours."""
        lengths = self.lengths[users]
        pair = np.arange(len(users)).repeat(lengths)
        visit = np.arange(len(pair)) + (self.starts[users] - (lengths.cumsum() - lengths))[pair]
        asked, been, surprises = venues[pair], self.venues[visit], self.surprises[visit]

        km = km_between(self.places[asked], self.places[been])
        likeness = {"venue": asked == been, "nearby": np.nan_to_num(np.exp(-km / NEARBY_KM))}
        for family in self.families:
            numbers = self.families[family].to_numpy()
            likeness[family] = (numbers[asked] == numbers[been]) & (numbers[asked] >= 0) & (asked != been)
        return {
            f"pair:similar:{name}": np.bincount(pair, weights * surprises, len(users))
            / (np.bincount(pair, weights, len(users)) + DAMPING)
            for name, weights in likeness.items()
        }

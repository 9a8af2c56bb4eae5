"""How alike two venues are: for finding similar venues, and for putting variety into a list."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from engine.recommenders.features.history import venue_families
from engine.recommenders.lists import Lists
from engine.recommenders.stored import Stored
from engine.recommenders.tags import dish_tags, listed_tags, tag_matrix, unit_rows
from engine.recommenders.visits import UNKNOWN, Visits

GUEST_SHARE = 0.3
"""What shared guests count for in `to_all`, beside being the same kind of place."""


@dataclass(frozen=True)
class Likeness(Stored):
    """Rows of unit length, one per venue. `kinds` is the TF-IDF of cuisine, tags, price, dishes and chain; `guests`
    says who has been.
    """

    kinds: sparse.csr_array
    guests: sparse.csr_array

    @classmethod
    def fit(cls, visits: Visits) -> Self:
        chains = venue_families(visits.venue_facts)["chain"][:-1]
        chains = "chain:" + chains[chains.duplicated(keep=False) & (chains >= 0)].astype("str")
        blocks = []
        for tags in (listed_tags(visits.venue_facts), dish_tags(visits), chains):  # each kind of tag counts equally
            marks = tag_matrix(tags, pd.Index(tags.unique()), visits.n_venues)
            blocks.append(unit_rows(sparse.csr_array(marks * np.log1p(visits.n_venues / marks.sum(axis=0)))))
        guests = sparse.csr_array(visits.visited().T)
        return cls(unit_rows(sparse.hstack(blocks, format="csr")), unit_rows(guests))

    def to_all(self, venue: int) -> np.ndarray:
        """(n_venues,) from 0 to 1, and 0 for the venue itself. One without reviews is matched on its facts alone."""
        kind, guests = (rows @ rows[[venue]].toarray()[0] for rows in (self.kinds, self.guests))
        kind[venue] = guests[venue] = 0
        return (1 - GUEST_SHARE) * kind + GUEST_SHARE * guests / max(guests.max(), 1e-9)

    def varied(self, lists: Lists, k: int, variety: float) -> Lists:
        """The k of each longer list that are good and unlike those before them (maximal marginal relevance).

        `variety` 0 keeps the order; 1 heeds only the differences.
        """
        order = np.array([self._varied_order(venues, k, variety) for venues in lists.venues], int)
        order = order.reshape(len(lists.venues), min(k, lists.venues.shape[1]))
        return Lists(*(np.take_along_axis(part, order, axis=1) for part in lists))

    def _varied_order(self, venues: np.ndarray, k: int, variety: float) -> list[int]:
        alike = (self.kinds[venues] @ self.kinds[venues].T).toarray()
        merit = (1 - variety) * np.linspace(1, 0, len(venues)) - 9.0 * (venues == UNKNOWN)
        order, closest = [], np.zeros(len(venues))
        for _ in range(min(k, len(venues))):
            best = int(np.argmax(merit - variety * closest))
            order.append(best)
            merit[best], closest = -np.inf, np.maximum(closest, alike[best])
        return order

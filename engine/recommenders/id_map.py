"""The boundary between the file's ids and the models' numbers."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from engine.columns import USER_ID, VENUE_ID
from engine.mask import Mask
from engine.recommenders.stored import Stored


@dataclass(frozen=True)
class IdMap(Stored):
    """A guest's or venue's number is its row in `guests` (user_id) or `venues` (venue_id).

    Reviews without a reviewer id each count as a guest of their own, numbered after the named ones.
    """

    guests: pd.DataFrame
    venues: pd.DataFrame
    visited: sparse.csr_array

    def user_numbers(self, ids: Iterable[object]) -> np.ndarray:
        """UNKNOWN for an id that is new or missing."""
        return self._user_index.get_indexer(as_ids(ids))

    def venue_numbers(self, ids: Iterable[object]) -> np.ndarray:
        return self._venue_index.get_indexer(as_ids(ids))

    def masked(self, mask: Mask) -> "IdMap":
        """With the guests' ids as a source with this mask gives them."""
        if not mask.key:
            return self
        return replace(self, guests=self.guests.assign(**{USER_ID: self.guests[USER_ID].map(mask.guest_id)}))

    @cached_property
    def _user_index(self) -> pd.Index:
        return pd.Index(self.guests[USER_ID], dtype=object)  # its hash table is built once; Arrow's is per call

    @cached_property
    def _venue_index(self) -> pd.Index:
        return pd.Index(self.venues[VENUE_ID], dtype=object)


def as_ids(ids: Iterable[object]) -> pd.Index:
    """Ids are stored as text, but a caller's table may hold 7, or 7.0 in a column with gaps, for "7"."""
    return pd.Index(pd.Series(list(ids)).convert_dtypes().astype("str"), dtype=object)

"""A guest-by-venue matrix with one review in each cell: the latest, where a guest came back."""

import numpy as np
from scipy import sparse

from engine.recommenders.visits import Visits


def latest_matrix(visits: Visits, values: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
    """(n_users + 1, n_venues) of `values` (n_visits,), and the visit behind each entry of its `data`.

    Visits whose value is NaN are passed over. A value of 0 is stored like any other.
    """
    newest_first = np.flatnonzero(np.isfinite(values))[::-1]
    cells = visits.users[newest_first].astype(np.int64) * visits.n_venues + visits.venues[newest_first]
    chosen = newest_first[np.unique(cells, return_index=True)[1]]
    starts = np.searchsorted(visits.users[chosen], np.arange(visits.n_users + 2))
    layout = visits.venues[chosen].astype(np.int32), starts.astype(np.int32)
    return sparse.csr_array((values[chosen], *layout), shape=(visits.n_users + 1, visits.n_venues)), chosen

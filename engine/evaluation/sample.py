"""The part of a large file that the models are compared on.

Random reviews would leave every venue and guest with a fraction of theirs, and so favour the models that need least.
Instead the sample is one part of the market: venues that share their guests, and all that a guest wrote of them.
"""

import numpy as np
from scipy import sparse

FEWEST_VENUES = 500
"""Below this, lists get too easy to tell models apart, so guests are left out in place of venues."""
_STEPS, _RESTART = 20, 0.15


def draw_sample(users: np.ndarray, venues: np.ndarray, size: int, *, seed: int) -> np.ndarray:
    """A mask of about `size` reviews, from the number of each one's guest and venue."""
    if len(users) <= size:
        return np.ones(len(users), bool)
    order = np.argsort(-_closeness(users, venues), kind="stable")
    enough = np.searchsorted(np.bincount(venues)[order].cumsum(), size) + 1
    inside = np.isin(venues, order[: max(enough, FEWEST_VENUES)])
    lots = np.random.default_rng(seed).random(users.max() + 1)
    return inside & (lots[users] < size / inside.sum())


def _closeness(users: np.ndarray, venues: np.ndarray) -> np.ndarray:
    """(n_venues,): personalised PageRank over shared guests, for each review. It starts at the best linked venue."""
    visited = sparse.csr_array((np.ones(len(users)), (users, venues)))
    linking = visited[np.diff(visited.indptr) > 1]
    of_guest, of_venue = linking.sum(axis=1), linking.sum(axis=0) + 1
    start = reached = (np.arange(len(of_venue)) == of_venue.argmax()).astype(float)
    for _ in range(_STEPS):
        reached = _RESTART * start + (1 - _RESTART) * ((linking @ (reached / of_venue) / of_guest) @ linking)
    return reached / of_venue

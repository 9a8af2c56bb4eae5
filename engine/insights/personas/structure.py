"""Whether guests fall into groups at all. Clustering returns groups whatever it is given."""

import threading

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from engine.source import Source

SHUFFLES = 59  # real visits must beat them all, which chance does once in 60
MOST_PAIRS = 20_000
_FIRST_SWAPS, _SWAPS = 16, 4  # rounds before the first shuffle is scored, and between two
# Each regular's restaurants in a random order, two at a time. The personas are found whatever the filters.
_PAIRS = """
    WITH visits AS (SELECT DISTINCT user_id, venue_id FROM reviews ANTI JOIN left_out USING (row) WHERE user_id NOTNULL)
    SELECT venue_id AS one, lead(venue_id) OVER guest AS other FROM visits
    WINDOW guest AS (PARTITION BY user_id ORDER BY hash(user_id || venue_id))
    QUALIFY row_number() OVER guest % 2 = 1 AND other IS NOT NULL ORDER BY hash(user_id), one LIMIT $most
"""


def guests_form_groups(source: Source) -> bool:
    """Whether some restaurants share more guests than their sizes explain, beyond chance."""
    pairs = source.query(_PAIRS, most=MOST_PAIRS)
    return len(pairs) > 1 and go_together(pairs.stack().factorize()[0].reshape(-1, 2))


@cached(LRUCache(8), key=lambda pairs: pairs.tobytes(), lock=threading.Lock())  # every restaurant's page asks
def go_together(pairs: NDArray[np.integer]) -> bool:
    """A permutation test on (n, 2) venue numbers: are they more concentrated than with their partners swapped?

    A swap never pairs a venue with itself, since the real pairs cannot.
    """
    random, one, other = np.random.default_rng(0), pairs[:, 0], pairs[:, 1].copy()
    n_venues = int(pairs.max()) + 1

    def concentration() -> float:
        counts = np.unique(np.minimum(one, other) * n_venues + np.maximum(one, other), return_counts=True)[1]
        return float(counts @ np.log(counts))

    real = concentration()
    for rounds in [_FIRST_SWAPS] + [_SWAPS] * (SHUFFLES - 1):
        for _ in range(rounds):
            these, those = random.permutation(len(one))[: len(one) // 2 * 2].reshape(2, -1)
            allowed = (one[these] != other[those]) & (one[those] != other[these])
            these, those = these[allowed], those[allowed]
            other[these], other[those] = other[those], other[these]
        if concentration() >= real - 1e-9:
            return False
    return True

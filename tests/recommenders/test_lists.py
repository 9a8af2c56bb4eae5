from dataclasses import dataclass

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from engine.recommenders import lists
from engine.recommenders.protocol import NO_OPINION
from engine.recommenders.visits import UNKNOWN


@dataclass
class Fixed:
    table: np.ndarray

    def score(self, users):
        return self.table[users]


def one_at_a_time(own, popular, seen, k):
    """The rule in plain words: the model's unseen picks, then popular ones; only popular ones for a newcomer."""
    picks = [venue for venue in np.argsort(-own) if own[venue] != NO_OPINION and not seen[venue] and seen.any()]
    spares = [venue for venue in np.argsort(-popular) if not seen[venue] and venue not in picks]
    return ([(v, own[v], False) for v in picks] + [(v, popular[v], True) for v in spares])[:k]


@settings(deadline=None, derandomize=True)
@given(seed=st.integers(0, 999), n_venues=st.integers(1, 8), k=st.integers(1, 10), gaps=st.floats(0, 1))
def test_lists_follow_the_rule(seed, n_venues, k, gaps):
    rng = np.random.default_rng(seed)
    shape = 6, n_venues
    own = np.where(rng.random(shape) < gaps, NO_OPINION, rng.normal(size=shape))
    popular, seen = np.tile(rng.random(n_venues), (6, 1)), rng.random(shape) < 0.4
    users = np.array([3, 0, UNKNOWN, 1, 2, 3])
    found = lists.best_venues(Fixed(own), Fixed(popular), users, sparse.csr_array(seen.astype(float)), k=k)
    for position, user in enumerate(users):
        picks = zip(*(part[position] for part in found), strict=True)
        assert [pick for pick in picks if pick[0] != UNKNOWN] == one_at_a_time(own[user], popular[user], seen[user], k)


def test_blocks_of_guests_change_nothing(monkeypatch):
    rng = np.random.default_rng(0)
    arguments = Fixed(rng.random((9, 6))), Fixed(rng.random((9, 6))), np.arange(9), sparse.csr_array(np.eye(9, 6))
    whole = lists.best_venues(*arguments, k=3)
    monkeypatch.setattr(lists, "SCORES_AT_ONCE", 12)
    np.testing.assert_array_equal(lists.best_venues(*arguments, k=3), whole)

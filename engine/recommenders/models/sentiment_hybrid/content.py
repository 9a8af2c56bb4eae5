"""T1: a guest's scores of other venues, weighted by the cosine of those venues' tags with this one's."""

import numpy as np
import pandas as pd
from scipy import sparse

from engine.recommenders.models.sentiment_hybrid.averages import Average, average
from engine.recommenders.models.sentiment_hybrid.scores import Scores
from engine.recommenders.tags import dish_tags, listed_tags, tag_matrix, unit_rows
from engine.recommenders.visits import Visits

PAIRS_AT_ONCE = 10_000


def unit_tags(visits: Visits) -> sparse.csr_array:
    """(n_venues + 1, n_tags), each row of length 1. The last row, UNKNOWN, is empty."""
    tags = pd.concat([listed_tags(visits.venue_facts), dish_tags(visits)])
    return unit_rows(tag_matrix(tags, pd.Index(tags.unique()), visits.n_venues + 1))


class Content:
    """The venue-by-venue cosines are never formed: a guest's scores are summed over tags, then spread over venues."""

    def __init__(self, scores: Scores, tags: sparse.csr_array) -> None:
        self._scores, self._tags = scores, tags
        self._known_tags, self._scored = tags[:-1], scores.holding(1.0)

    def of_pairs(self, users: np.ndarray, venues: np.ndarray) -> Average:
        """(n_pairs,) each."""
        sums = np.zeros((2, len(users)))
        for first in range(0, len(users), PAIRS_AT_ONCE):
            block = slice(first, first + PAIRS_AT_ONCE)
            tags = self._tags[venues[block]]
            sums[:, block] = [profile.multiply(tags).sum(axis=1) for profile in self._profiles(users[block])]
        return average(sums[0], sums[1], self._scores.of_guest[users])

    def of_catalogue(self, users: np.ndarray) -> Average:
        """(len(users), n_venues) each."""
        totals, weights = ((self._known_tags @ profile.T.toarray()).T for profile in self._profiles(users))
        return average(totals, weights, self._scores.of_guest[users, None])

    def _profiles(self, users: np.ndarray) -> list[sparse.csr_array]:
        return [matrix[users] @ self._known_tags for matrix in (self._scores.matrix, self._scored)]

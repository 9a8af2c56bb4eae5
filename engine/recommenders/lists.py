"""From a model's scores to each guest's best venues, a block of guests at a time."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.recommenders.protocol import NO_OPINION, Recommender
from engine.recommenders.visits import UNKNOWN

SCORES_AT_ONCE = 2_000_000


class Lists(NamedTuple):
    """Each is (n_guests, k), best first. `venues` is UNKNOWN past the end of a list that ran out of venues."""

    venues: np.ndarray
    scores: np.ndarray
    fallback: np.ndarray


def best_venues(
    model: Recommender, fallback: Recommender, users: np.ndarray, visited: sparse.csr_array, *, k: int
) -> Lists:
    """Venues that each guest has not been to. `fallback` serves guests without visits and fills short lists."""
    n_venues = visited.shape[1]
    shape = len(users), min(k, n_venues)
    lists = Lists(np.full(shape, UNKNOWN), np.full(shape, np.nan), np.zeros(shape, bool))
    step = max(SCORES_AT_ONCE // n_venues, 1)
    for first in range(0, len(users), step):
        block = slice(first, first + step)
        for whole, part in zip(lists, _block(model, fallback, users[block], visited, shape[1]), strict=True):
            whole[block] = part
    return lists


def _block(model: Recommender, fallback: Recommender, users: np.ndarray, visited: sparse.csr_array, k: int) -> Lists:
    seen = visited[users].toarray() > 0
    scores = model.score(users)
    scores[seen | ~seen.any(axis=1, keepdims=True)] = NO_OPINION
    venues, best = _top(scores, k)

    missing = best == NO_OPINION
    short = missing.any(axis=1)
    spare_scores = fallback.score(users[short])
    spare_scores[seen[short] | (scores[short] != NO_OPINION)] = NO_OPINION
    spare_venues, spare_best = _top(spare_scores, k)
    needed = missing[short][:, ::-1]  # a list's gaps are its last places, and they take the first spares
    venues[missing], best[missing] = spare_venues[needed], spare_best[needed]

    found = best != NO_OPINION
    return Lists(np.where(found, venues, UNKNOWN), np.where(found, best, np.nan), missing & found)


def _top(scores: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns and the values of each row's k largest, in falling order."""
    columns = np.sort(np.argpartition(-scores, k - 1, axis=1)[:, :k], axis=1)
    values = np.take_along_axis(scores, columns, axis=1)
    order = np.argsort(-values, axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1), np.take_along_axis(values, order, axis=1)

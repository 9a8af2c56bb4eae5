"""From a model's scores to each guest's best venues, a block of guests at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.recommenders.protocol import NO_OPINION, Recommender, Shortlisting
from engine.recommenders.visits import UNKNOWN

SCORES_AT_ONCE = 1_000_000
GUESTS_AT_ONCE = 1_000


class Lists(NamedTuple):
    """Each is (n_guests, k), best first. `venues` is UNKNOWN past the end of a list that ran out of venues."""

    venues: np.ndarray
    scores: np.ndarray
    fallback: np.ndarray


def blocks(n_guests: int, n_venues: int) -> Iterator[slice]:
    """Runs of guests small enough to score the whole catalogue for."""
    step = min(max(SCORES_AT_ONCE // n_venues, 1), GUESTS_AT_ONCE)
    return (slice(first, first + step) for first in range(0, n_guests, step))


def best_venues(
    model: Recommender,
    fallback: Recommender,
    users: np.ndarray,
    visited: sparse.csr_array,
    *,
    k: int,
    allowed: np.ndarray | None = None,
) -> Lists:
    """Venues that each guest has not been to, among those of the mask `allowed` (n_venues,).

    `fallback` serves guests without visits, and fills a list where the model has no more to offer.
    """
    n_venues = visited.shape[1]
    allowed = np.ones(n_venues, bool) if allowed is None else allowed
    shape = len(users), min(k, n_venues)
    lists = Lists(np.full(shape, UNKNOWN), np.full(shape, np.nan), np.zeros(shape, bool))
    for block in blocks(len(users), n_venues):
        seen = visited[users[block]].toarray() > 0
        for whole, part in zip(lists, _block(model, fallback, users[block], seen, allowed, shape[1]), strict=True):
            whole[block] = part
    return lists


def _block(
    model: Recommender, fallback: Recommender, users: np.ndarray, seen: np.ndarray, allowed: np.ndarray, k: int
) -> Lists:
    known, closed = seen.any(axis=1), seen | ~allowed
    scores = np.full(seen.shape, NO_OPINION)
    if isinstance(model, Shortlisting):
        scores[known] = model.score_among(users[known], allowed)
    else:
        scores[known] = model.score(users[known])
    scores[closed] = NO_OPINION
    venues, best = top_columns(scores, k)

    missing = best == NO_OPINION
    short = missing.any(axis=1)
    spare_scores = fallback.score(users[short])
    spare_scores[closed[short] | (scores[short] != NO_OPINION)] = NO_OPINION
    spare_venues, spare_best = top_columns(spare_scores, k)
    needed = missing[short][:, ::-1]  # a list's gaps are its last places, and they take the first spares
    venues[missing], best[missing] = spare_venues[needed], spare_best[needed]

    found = best != NO_OPINION
    return Lists(np.where(found, venues, UNKNOWN), np.where(found, best, np.nan), missing & found)


def top_columns(scores: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns and the values of each row's k largest, in falling order."""
    columns = np.sort(np.argpartition(-scores, k - 1, axis=1)[:, :k], axis=1)
    values = np.take_along_axis(scores, columns, axis=1)
    order = np.argsort(-values, axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1), np.take_along_axis(values, order, axis=1)

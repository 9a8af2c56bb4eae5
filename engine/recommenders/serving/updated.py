"""One guest's list after ratings that the model was not fitted on."""

from typing import cast

import numpy as np
from scipy import sparse

from engine.recommenders.lists import Lists, best_venues
from engine.recommenders.models.ranker import Ranker
from engine.recommenders.protocol import NO_OPINION, Adaptive, Recommender
from engine.recommenders.visits import UNKNOWN

RANK_OFFSET = 10
"""A place in a list is worth 1 / (this + the places before it), whatever the model's scores are."""


def updated_list(
    model: Recommender,
    fallback: Recommender,
    user: int,
    history: sparse.csr_array,
    *,
    k: int,
    allowed: np.ndarray,
    weights: np.ndarray | None = None,
) -> Lists:
    """As `best_venues`, for a guest whose stars are now `history` (1, n_venues). The guest may be UNKNOWN.

    A model that cannot take in new ratings keeps its order, less the venues that the guest has since been to.
    `weights` (n_venues,), those of the guest's `Leanings`, reorder the list.
    """
    if weights is not None:
        whole = updated_list(model, fallback, user, history, k=len(weights), allowed=allowed & (weights > 0))
        merit = np.append(weights, 0)[whole.venues[0]] / (RANK_OFFSET + np.arange(len(weights)))
        return Lists(*(part[:, np.argsort(-merit, kind="stable")[:k]] for part in whole))
    if not history.nnz:
        scores = np.full(history.shape, NO_OPINION)
    elif isinstance(model, Ranker):  # it draws up a shortlist, so it must know what is allowed
        scores = model.score_histories(np.array([user]), history, allowed)
    elif isinstance(model, Adaptive):
        scores = model.score_history(user, history.indices, history.data)[None]
    else:
        scores = np.full(history.shape, NO_OPINION) if user == UNKNOWN else model.score(np.array([user]))
    return best_venues(cast(Recommender, _Scored(scores)), fallback, np.array([0]), history, k=k, allowed=allowed)


class _Scored:
    def __init__(self, scores: np.ndarray) -> None:
        self._scores = scores

    def score(self, users: np.ndarray) -> np.ndarray:
        return self._scores[users]

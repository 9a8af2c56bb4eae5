"""Each case's error or success. A metric is their mean, so the bootstrap can resample the cases."""

import numpy as np
from scipy import sparse

from engine.recommenders.visits import UNKNOWN

CUT_OFFS = (5, 10)


def rating_errors(ratings: np.ndarray, forecasts: np.ndarray) -> dict[str, np.ndarray]:
    """(n_reviews,) each: the terms of the mean absolute error and of the mean squared error."""
    return {"mae": np.abs(forecasts - ratings), "mse": (forecasts - ratings) ** 2}


def list_successes(lists: np.ndarray, liked: sparse.csr_array) -> dict[str, np.ndarray]:
    """(n_guests,) each: precision, recall and nDCG at each cut-off, named as in "ndcg@10".

    `lists` (n_guests, k) holds venues, best first. `liked` (n_guests, n_venues) is 1 for each held-out venue that the
    guest liked; every guest has at least one.
    """
    guests = np.arange(len(lists)).repeat(lists.shape[1])
    hits = (liked[guests, lists.ravel()].reshape(lists.shape) > 0) & (lists != UNKNOWN)
    n_liked = np.diff(liked.indptr)
    successes = {}
    for k in CUT_OFFS:
        top = hits[:, :k]
        discounts = 1 / np.log2(np.arange(2, k + 2))
        successes[f"precision@{k}"] = top.sum(axis=1) / k
        successes[f"recall@{k}"] = top.sum(axis=1) / n_liked
        successes[f"ndcg@{k}"] = top @ discounts[: top.shape[1]] / discounts.cumsum()[np.minimum(n_liked, k) - 1]
    return successes


def coverage(lists: np.ndarray, n_venues: int) -> float:
    """The share of the catalogue that is on someone's list."""
    return len(np.unique(lists[lists != UNKNOWN])) / n_venues

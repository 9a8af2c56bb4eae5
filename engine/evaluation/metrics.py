"""Each case's error or success. A metric is their mean, so the bootstrap can resample the cases."""

import numpy as np
import pandas as pd
from scipy import sparse

from engine.recommenders.visits import UNKNOWN

CUT_OFFS = (5, 10)
RELEVANT = 3.5
"""The line between liked and not, for stars and forecasts alike."""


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


def novelty(lists: np.ndarray, guests_of_venue: np.ndarray, n_guests: int) -> float:
    """The mean of -log2(the share of guests who have been to a pick): each bit more halves that share."""
    return float(-np.log2((guests_of_venue[lists[lists != UNKNOWN]] + 1) / (n_guests + 1)).mean())


def held_out_successes(guests: np.ndarray, ratings: np.ndarray, forecasts: np.ndarray) -> dict[str, np.ndarray]:
    """Precision, recall and F1, for each guest with a relevant visit, in the order of their numbers.

    Only the guest's own held-out visits are ranked, and those in the top k with a forecast of RELEVANT or more count
    as recommended. Most guests have fewer than k and liked most, so any model scores high.
    """
    place = pd.Series(forecasts).groupby(guests).rank(method="first", ascending=False).to_numpy()
    relevant = ratings >= RELEVANT
    n_relevant = np.bincount(guests, relevant)
    judged = n_relevant > 0
    successes = {}
    for k in CUT_OFFS:
        picked = (place <= k) & (forecasts >= RELEVANT)
        hits, picks = np.bincount(guests, picked & relevant)[judged], np.bincount(guests, picked)[judged]
        successes[f"precision@{k}"] = hits / np.maximum(picks, 1)
        successes[f"recall@{k}"] = hits / n_relevant[judged]
        successes[f"f1@{k}"] = 2 * hits / (picks + n_relevant[judged])
    return successes

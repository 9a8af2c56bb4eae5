"""Guests as documents, in which each venue occurs as many times as its stars."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from engine.recommenders.models.sentiment_hybrid.scores import sentiment_of
from engine.recommenders.pairs import latest_matrix
from engine.recommenders.visits import LIKED, Visits

FEWEST_STARS = 0.5


def with_stars(visits: Visits) -> Visits:
    """Where a review has no stars, its sentiment stands in: -5 as 1 star, 5 as 5. With neither, it counts as liked."""
    felt = np.nan_to_num(3 + 0.4 * sentiment_of(visits), nan=LIKED)
    return replace(visits, ratings=np.where(np.isnan(visits.ratings), felt, visits.ratings))


def documents_of(visits: Visits) -> sparse.csr_array:
    """(n_users + 1, n_venues) of each guest's latest stars for each venue."""
    return latest_matrix(visits, np.maximum(with_stars(visits).ratings, FEWEST_STARS).astype(np.float32))[0]


def learning_sample(documents: sparse.csr_array, max_visits: int, *, seed: int) -> sparse.csr_array:
    """The longest documents, with about `max_visits` entries in all.

    A guest of one venue links it to no other, so such guests are used only when there is nobody else.
    """
    lengths = np.diff(documents.indptr)
    shuffled = np.random.default_rng(seed).permutation(np.flatnonzero(lengths > (1 if (lengths > 1).sum() > 1 else 0)))
    longest = shuffled[np.argsort(-lengths[shuffled], kind="stable")]
    return documents[np.sort(longest[np.cumsum(lengths[longest]) - lengths[longest] < max_visits])]


def distinct_documents(documents: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The rows that differ, and each row's place among them. Only the many guests of one venue are compared."""
    keys = -1.0 - np.arange(documents.shape[0])
    single = np.diff(documents.indptr) == 1
    entries = documents.indptr[:-1][single]
    keys[single] = 16.0 * documents.indices[entries] + documents.data[entries]
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


def as_documents(histories: Sequence[Mapping[int, float]], n_venues: int) -> sparse.csr_array:
    """(len(histories), n_venues), from each one's stars by venue number."""
    entries = [entry for history in histories for entry in sorted(history.items())]
    venues, stars = np.array(entries, np.float32).reshape(-1, 2).T
    starts = np.cumsum([0, *map(len, histories)])
    return sparse.csr_array((stars.copy(), venues.astype(int), starts), shape=(len(histories), n_venues))


def document_of(venues: np.ndarray, ratings: np.ndarray, n_venues: int) -> sparse.csr_array:
    """(1, n_venues), from one guest's visits, oldest first. A visit without stars counts as liked."""
    stars = np.maximum(np.nan_to_num(ratings, nan=LIKED), FEWEST_STARS)
    return as_documents([dict(zip(venues.tolist(), stars.tolist(), strict=True))], n_venues)

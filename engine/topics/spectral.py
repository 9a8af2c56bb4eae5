"""A first topic-word table from anchor words (Arora et al. 2013).

A word's profile is the distribution of the words that it shares documents with. Every profile is a mixture of the
topics' profiles, and an anchor is a word of one topic only, so anchors are the corners of the cloud of profiles.
The V x V table of profiles is never held in memory: it is reached through products with the sparse counts.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse

Anchors = Sequence[Sequence[int]]

CANDIDATES = 10_000  # anchors are sought among this many commonest words
BLUR, GUIDED_BLUR = 0.01, 0.5  # weight spread evenly over the topics, so that EM can still move any word
BLOCK = 256
MIXTURE_STEPS = 60


class Profiles:
    """The profiles (V, V) of the words in `counts` (D, V). Every document of two words or more weighs the same."""

    def __init__(self, counts: sparse.csr_array) -> None:
        lengths = counts.sum(axis=1)
        pair_weights = (lengths > 1) / np.maximum(lengths * (lengths - 1), 1)
        weighted = (sparse.diags_array(pair_weights) @ counts).T
        self.mass = weighted @ (lengths - 1)
        self._counts = counts
        self._weighted = (sparse.diags_array(1 / np.maximum(self.mass, 1e-12)) @ weighted).tocsr()
        self._with_itself = self._weighted.sum(axis=1)  # a token is not its own neighbour

    def of(self, words: np.ndarray) -> np.ndarray:
        """The profiles (n, V) of some words."""
        profiles = (self._weighted[words] @ self._counts).toarray()
        profiles[np.arange(len(words)), words] -= self._with_itself[words]
        return profiles

    def along(self, direction: np.ndarray) -> np.ndarray:
        """Every profile's product (V,) with `direction` (V,)."""
        return self._weighted @ (self._counts @ direction) - self._with_itself * direction

    def squared_lengths(self, words: np.ndarray, threads: int) -> np.ndarray:
        blocks = [words[first : first + BLOCK] for first in range(0, len(words), BLOCK)]
        with ThreadPoolExecutor(threads) as pool:
            return np.concatenate(list(pool.map(lambda block: np.square(self.of(block)).sum(axis=1), blocks)))


def spectral_topics(counts: sparse.csr_array, n_topics: int, *, anchors: Anchors = (), threads: int = 1) -> np.ndarray:
    """Return a (K, V) topic-word table for `counts` (D, V), with every entry above 0.

    Each group of words in `anchors` anchors one of the first topics, and starts in that topic alone. The other topics'
    anchors are found.
    """
    profiles, frequency = Profiles(counts), counts.sum(axis=0) + 0.01
    groups = [np.asarray(group, int) for group in anchors]
    corners = np.zeros((n_topics, counts.shape[1]))
    for topic, group in enumerate(groups):
        corners[topic] = np.average(profiles.of(group), axis=0, weights=frequency[group])

    given = np.concatenate([np.zeros(0, int), *groups])
    commonest = np.argsort(-profiles.mass, kind="stable")
    candidates = commonest[~np.isin(commonest, given)][:CANDIDATES]
    _fill_corners(corners, len(groups), profiles, candidates, threads)

    products = np.column_stack([profiles.along(corner) for corner in corners])
    mixtures = _nearest_mixtures(corners @ corners.T, products) + (GUIDED_BLUR if groups else BLUR) / n_topics
    mixtures[given] = 1e-9
    for topic, group in enumerate(groups):
        mixtures[group, topic] = 1
    topic_word = mixtures.T / mixtures.sum(axis=1) * frequency
    return topic_word / topic_word.sum(axis=1, keepdims=True)


def _fill_corners(corners: np.ndarray, first: int, profiles: Profiles, candidates: np.ndarray, threads: int) -> None:
    """Fill `corners[first:]`, each with the candidate's profile that is furthest from the span of those before it."""
    if first == len(corners) or not len(candidates):
        return
    # Beside given anchors a rare word would win on noise and then gather no topic. Noise falls as 1 / mass.
    evidence = profiles.mass[candidates] + 1e-12 if first else 1.0
    distances, basis = profiles.squared_lengths(candidates, threads), np.zeros_like(corners)
    for index in range(len(corners)):
        if index >= first:
            furthest = (distances * evidence).argmax()
            corners[index] = profiles.of(candidates[furthest : furthest + 1])[0]
            distances[furthest] = -np.inf
        direction = corners[index] - basis @ corners[index] @ basis
        basis[index] = direction / max(np.linalg.norm(direction), 1e-12)
        distances -= profiles.along(basis[index])[candidates] ** 2


def _nearest_mixtures(gram: np.ndarray, products: np.ndarray) -> np.ndarray:
    """For each word the weights (V, K), summing to 1, of the mixture of corners nearest to its profile.

    `gram` (K, K) holds the corners' products with each other and `products` (V, K) the profiles' with them.
    Accelerated projected gradient, all words at once.
    """
    centring = np.eye(len(gram)) - 1 / len(gram)
    rate = 1 / max(np.linalg.eigvalsh(centring @ gram @ centring)[-1], 1e-12)
    weights = ahead = np.full(products.shape, 1 / len(gram))
    for step in range(MIXTURE_STEPS):
        previous, weights = weights, _onto_simplex(ahead - rate * (ahead @ gram - products) @ centring)
        ahead = weights + step / (step + 3) * (weights - previous)
    return weights


def _onto_simplex(rows: np.ndarray) -> np.ndarray:
    thresholds = (np.cumsum(-np.sort(-rows, axis=1), axis=1) - 1) / np.arange(1, rows.shape[1] + 1)
    return np.maximum(rows - thresholds.max(axis=1, keepdims=True), 0)

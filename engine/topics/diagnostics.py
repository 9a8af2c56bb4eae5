"""How good a topic model is, by the measures used to choose the number of topics."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.topics.labels import frex, top_words

TOP_WORDS = 10
EXCLUSIVITY_WEIGHT = 0.7
HELD_OUT_DOCUMENTS = 0.1
MIN_HELD_OUT_DOCUMENTS = 200  # or half of a small corpus
MIN_EXPECTED = 0.01  # a rarer cell's residual is too erratic to average
CHUNK = 512


class HeldOut(NamedTuple):
    """`seen` (D, V) lacks half of the words of the documents `rows`; `unseen` (len(rows), V) holds them."""

    seen: sparse.csr_array
    rows: np.ndarray
    unseen: sparse.csr_array


def hold_out(counts: sparse.csr_array, *, seed: int) -> HeldOut:
    """Document completion: a model sees part of a document and is scored on the rest."""
    rng = np.random.default_rng(seed)
    long_enough = np.flatnonzero(counts.sum(axis=1) >= 2)
    size = max(round(HELD_OUT_DOCUMENTS * len(long_enough)), min(MIN_HELD_OUT_DOCUMENTS, len(long_enough) // 2))
    rows = np.sort(rng.choice(long_enough, size, replace=False))
    hidden = sparse.csr_array(counts, dtype=np.float64, copy=True)
    hidden.data = rng.binomial(hidden.data.astype(int), 0.5 * np.isin(hidden.tocoo().row, rows)).astype(float)
    seen = counts - hidden
    hidden.data *= seen.sum(axis=0)[hidden.indices] > 0  # no model can predict a word that it never saw
    hidden.eliminate_zeros()
    return HeldOut(seen, rows, hidden[rows])


def held_out_likelihood(unseen: sparse.csr_array, shares: np.ndarray, topic_word: np.ndarray) -> float:
    """The mean log probability of the words `unseen` (D, V), given their documents' `shares` (D, K)."""
    cells = unseen.tocoo()
    return float(cells.data @ np.log(np.einsum("nk,kn->n", shares[cells.row], topic_word[:, cells.col])) / cells.sum())


def residual_dispersion(unseen: sparse.csr_array, shares: np.ndarray, topic_word: np.ndarray) -> float:
    """The mean squared Pearson residual of the unseen counts: near 1 if the topics explain all but chance."""
    total = cells = 0.0
    for first in range(0, len(shares), CHUNK):
        observed, chances = unseen[first : first + CHUNK].toarray(), shares[first : first + CHUNK] @ topic_word
        expected = observed.sum(axis=1, keepdims=True) * chances
        counted = expected >= MIN_EXPECTED
        total += np.sum((observed - expected)[counted] ** 2 / (expected * (1 - chances))[counted])
        cells += counted.sum()
    return float(total / cells) if cells else np.nan


def coherence(counts: sparse.csr_array, topic_word: np.ndarray) -> np.ndarray:
    """(K,): how often each topic's top words share a document (Mimno et al. 2011). Nearer 0 is better."""
    present = sparse.csc_array(counts > 0, dtype=np.float64)
    scores = []
    for words in top_words(topic_word, TOP_WORDS):
        together = (present[:, words].T @ present[:, words]).toarray() + 0.01
        scores.append(np.tril(np.log(together / together.diagonal()), -1).sum())
    return np.array(scores)


def exclusivity(topic_word: np.ndarray) -> np.ndarray:
    """(K,): the summed FREX of each topic's top words; at most 10, when they belong to no other topic."""
    scores = frex(topic_word, EXCLUSIVITY_WEIGHT)
    return np.take_along_axis(scores, top_words(topic_word, TOP_WORDS), axis=1).sum(axis=1)

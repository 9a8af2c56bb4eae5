"""LDA's variational E-step for many documents at once. gensim's own takes them one by one, in Python."""

import numpy as np
from scipy import sparse
from scipy.special import digamma

ALPHA, ETA = 0.3, 1.0
CELLS_AT_ONCE = 4_000_000
ROUNDS = 10
"""Fixed, and from a fixed start: a guest's shares then depend on their own document alone."""


def expected_weights(counts: np.ndarray) -> np.ndarray:
    """exp(E[log p]) under the Dirichlet of each row of `counts`."""
    return np.exp(digamma(counts) - digamma(counts.sum(axis=1, keepdims=True)))


def e_step(
    documents: sparse.csr_array, venue_weights: np.ndarray, *, rounds: int = ROUNDS
) -> tuple[np.ndarray, np.ndarray, sparse.csr_array]:
    """gamma (n_documents, n_topics), with the two factors of the topic-venue statistics.

    `venue_weights` (n_venues, n_topics) is exp(E[log beta]). The factors are exp(E[log theta]), up to a constant for
    each document, and the documents divided by their fit.
    """
    at_entries, lengths = venue_weights[documents.indices], np.diff(documents.indptr)
    topic_weights = np.ones((documents.shape[0], venue_weights.shape[1]), venue_weights.dtype)
    ratios = documents.astype(venue_weights.dtype)
    counts = ratios.data.copy()
    for done in range(1, rounds + 1):
        ratios.data = counts / (np.einsum("ij,ij->i", topic_weights.repeat(lengths, axis=0), at_entries) + 1e-30)
        gamma = ALPHA + topic_weights * (ratios @ venue_weights)
        if done < rounds:
            topic_weights = np.exp(digamma(gamma))
    return gamma, topic_weights, ratios


def topic_shares(documents: sparse.csr_array, venue_weights: np.ndarray) -> np.ndarray:
    """(n_documents, n_topics), each row adding up to 1. An empty document gets equal shares.

    The prior is taken out again. It would leave every short document near the middle, and in one vast persona.
    """
    cuts = np.searchsorted(documents.indptr, np.arange(0, documents.nnz, CELLS_AT_ONCE // venue_weights.shape[1])[1:])
    spans = zip([0, *cuts], [*cuts, documents.shape[0]], strict=True)
    gamma = np.vstack([e_step(documents[first:stop], venue_weights)[0] for first, stop in spans])
    counts = np.maximum(gamma - ALPHA, 1e-6)
    return counts / counts.sum(axis=1, keepdims=True)

"""The E-step: every document's posterior, found in fixed chunks on a pool of threads.

Chunks do not depend on the number of threads and are summed in order, so neither does the result.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.topics.kernel import find_modes

CHUNK = 1024


@dataclass
class Posterior:
    """What D documents say about their K topics, under the Laplace approximation."""

    logits: np.ndarray  # (D, K - 1): each document's mode
    share_variance: np.ndarray  # (D, K), or (0, K) when not asked for
    expected: np.ndarray  # (V, K): each word's expected count in each topic
    covariance: np.ndarray  # (K - 1, K - 1): the sum of the documents' covariances
    bound: float


def shares_of(logits: np.ndarray) -> np.ndarray:
    """Turn (D, K - 1) logits into (D, K) shares; the last topic's logit is 0."""
    weights = np.exp(np.column_stack([logits, np.zeros(len(logits))]))
    return weights / weights.sum(axis=1, keepdims=True)


def infer(
    counts: sparse.csr_array,
    topic_word: np.ndarray,
    means: np.ndarray,
    sigma: np.ndarray,
    *,
    start: np.ndarray,
    tolerance: float,
    threads: int,
    variances: bool = False,
) -> Posterior:
    """Find the posterior of each row of `counts` (D, V), starting from the logits `start` (D, K - 1)."""
    n_documents, free = means.shape
    if (topic_word.shape, sigma.shape, start.shape) != ((free + 1, counts.shape[1]), (free, free), means.shape):
        raise ValueError("The model's tables do not fit together.")  # the kernel checks no index
    offsets, word_ids = counts.indptr.astype(np.int64), counts.indices.astype(np.int32, copy=False)
    word_counts = counts.data.astype(np.float64, copy=False)
    word_topic, means = np.ascontiguousarray(topic_word.T), np.ascontiguousarray(means)
    precision = np.linalg.inv(sigma)
    width = int(np.diff(offsets).max(initial=free + 1))
    logits = np.array(start, dtype=np.float64, order="C")
    share_variance = np.empty((n_documents if variances else 0, free + 1))

    def run(first: int) -> tuple[np.ndarray, np.ndarray, float]:
        rows = slice(first, first + CHUNK)
        modes = logits[rows]
        scratch = (np.empty((5, width)), *np.empty((2, free + 1, width)), np.empty((free, free)))
        roots, expected = np.zeros((len(modes), free, free)), np.zeros_like(word_topic)
        value = find_modes(
            offsets[first:], word_ids, word_counts, word_topic, means[rows], precision, tolerance,
            *scratch, modes, roots, expected,
        )  # fmt: skip
        if variances:
            share_variance[rows] = _share_variance(shares_of(modes), roots)
        stacked = roots.reshape(-1, free)
        return expected, stacked.T @ stacked, value + np.log(np.einsum("dkk->dk", roots)).sum()

    bound = -0.5 * n_documents * np.linalg.slogdet(sigma)[1]
    total = Posterior(logits, share_variance, np.zeros_like(word_topic), np.zeros((free, free)), bound)
    with ThreadPoolExecutor(threads) as pool:
        for expected, covariance, value in pool.map(run, range(0, n_documents, CHUNK)):
            total.expected += expected
            total.covariance += covariance
            total.bound += value
    return total


def _share_variance(shares: np.ndarray, roots: np.ndarray) -> np.ndarray:
    """Each share's posterior variance by the delta method, capped at the most that a proportion can have."""
    centre = np.einsum("dik,dk->di", roots, shares[:, :-1])
    deviations = np.pad(roots, ((0, 0), (0, 0), (0, 1))) - centre[:, :, None]
    return np.minimum(shares**2 * np.einsum("dik,dik->dk", deviations, deviations), shares * (1 - shares))

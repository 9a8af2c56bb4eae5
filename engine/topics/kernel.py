"""The structural topic model's per-document step, compiled by Numba.

A document with word counts `c` has K - 1 free logits `eta` (the last is 0) and shares `theta = softmax(eta)`.
Up to a constant, its log posterior is

    sum_w c_w log(sum_k theta_k beta_kw) - (eta - mean)' precision (eta - mean) / 2

Newton's method finds the mode, and the inverse of the curvature there is the logits' covariance (Laplace).

The functions are plain loops that write into their last arguments, because array expressions would multiply the
time that the first run spends compiling. Tables have a row per topic and a column per word, so that the innermost
loops are long enough for vector instructions; columns past `len(counts)` are spare.
"""

import math

import numpy as np
from numba import njit

MAX_STEPS = 100
MAX_HALVINGS = 20
MAX_MOVE = 4.0  # the furthest that one step may move a logit

compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath=True)


@compiled
def log_posterior(
    logits: np.ndarray,
    mean: np.ndarray,
    precision: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    shares: np.ndarray,
    fits: np.ndarray,
) -> float:
    """Return one document's log posterior at `logits`.

    `words` (K, n) holds the probability of each of its distinct words in each topic. Fills `shares` (K) and
    `fits` (n), each word's probability in this document.
    """
    free = len(logits)
    shares[free] = total = 1.0
    for k in range(free):
        shares[k] = math.exp(logits[k])
        total += shares[k]
    for w in range(len(counts)):
        fits[w] = 0.0
    for k in range(free + 1):
        shares[k] = share = shares[k] / total
        for w in range(len(counts)):
            fits[w] += share * words[k, w]

    value = 0.0
    for w in range(len(counts)):
        value += counts[w] * math.log(fits[w])
    for k in range(free):
        for j in range(free):
            value -= 0.5 * (logits[k] - mean[k]) * precision[k, j] * (logits[j] - mean[j])
    return value


@compiled
def derivatives(
    logits: np.ndarray,
    mean: np.ndarray,
    precision: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    shares: np.ndarray,
    fits: np.ndarray,
    doubt: float,
    credit: np.ndarray,
    gradient: np.ndarray,
    curvature: np.ndarray,
) -> None:
    """Fill `gradient` and the lower triangle of `curvature`, minus the Hessian, from `log_posterior`'s results.

    Also fills `credit` (K, n), the chance that each word came from each topic. `doubt` weighs the information lost
    by not knowing that: at 1 the curvature is exact, and at 0 it is always positive definite.
    """
    length = 0.0
    for w in range(len(counts)):
        length += counts[w]
    for k in range(len(shares)):
        share = shares[k]
        for w in range(len(counts)):
            credit[k, w] = share * words[k, w] / fits[w]

    for k in range(len(logits)):
        credited = pull = 0.0
        for w in range(len(counts)):
            credited += counts[w] * credit[k, w]
        for j in range(len(logits)):
            pull += precision[k, j] * (logits[j] - mean[j])
        gradient[k] = credited - length * shares[k] - pull
        for j in range(k + 1):
            overlap = 0.0
            for w in range(len(counts)):
                overlap += counts[w] * credit[k, w] * credit[j, w]
            curvature[k, j] = doubt * overlap - length * shares[k] * shares[j] + precision[k, j]
        curvature[k, k] += length * shares[k] - doubt * credited


@compiled
def cholesky(matrix: np.ndarray) -> bool:
    """Replace the lower triangle with its Cholesky factor, keeping reciprocals on the diagonal; False if none."""
    for k in range(len(matrix)):
        for j in range(k + 1):
            rest = matrix[k, j]
            for i in range(j):
                rest -= matrix[k, i] * matrix[j, i]
            if j < k:
                matrix[k, j] = rest * matrix[j, j]
            elif rest > 1e-10:
                matrix[k, k] = 1.0 / math.sqrt(rest)
            else:
                return False
    return True


@compiled
def solve(factor: np.ndarray, gradient: np.ndarray, step: np.ndarray) -> float:
    """Fill `step` with the Newton step and return the gain in log posterior that it promises."""
    gain = 0.0
    for k in range(len(step)):
        rest = gradient[k]
        for j in range(k):
            rest -= factor[k, j] * step[j]
        step[k] = rest * factor[k, k]
        gain += 0.5 * step[k] * step[k]
    for back in range(len(step)):
        k = len(step) - 1 - back
        step[k] = move = step[k] * factor[k, k]
        for j in range(k):
            step[j] -= move * factor[k, j]
    return gain


@compiled
def invert(factor: np.ndarray, inverse: np.ndarray) -> None:
    """Fill `inverse` with the inverse of a `cholesky` factor; `inverse' inverse` is then the covariance."""
    for k in range(len(factor)):
        for j in range(k):
            rest = 0.0
            for i in range(k):
                rest -= factor[k, i] * inverse[i, j]
            inverse[k, j] = rest * factor[k, k]
        inverse[k, k] = factor[k, k]


@compiled
def find_modes(
    offsets: np.ndarray,
    word_ids: np.ndarray,
    word_counts: np.ndarray,
    word_topic: np.ndarray,
    means: np.ndarray,
    precision: np.ndarray,
    tolerance: float,
    vectors: np.ndarray,
    words: np.ndarray,
    credit: np.ndarray,
    factor: np.ndarray,
    modes: np.ndarray,
    roots: np.ndarray,
    expected: np.ndarray,
) -> float:
    """Move each row of `modes` (D, K - 1) to its document's mode; return the sum of the log posteriors there.

    The first three arguments are a CSR matrix of counts and `word_topic` is (V, K). The search stops once a step
    promises less than `tolerance`. `vectors` (5, at least K and n), `words`, `credit` (K, n) and `factor`
    (K - 1, K - 1) are scratch space. Fills the lower triangles of `roots` (D, K - 1, K - 1), where `root' root` is
    the document's covariance, and adds each word's expected count in each topic to `expected` (V, K).
    """
    free = len(precision)
    shares, fits = vectors[0][: free + 1], vectors[1]
    gradient, step, origin = vectors[2][:free], vectors[3][:free], vectors[4][:free]
    total = 0.0
    for d in range(len(modes)):
        ids, counts = word_ids[offsets[d] : offsets[d + 1]], word_counts[offsets[d] : offsets[d + 1]]
        logits, mean = modes[d], means[d]
        for w in range(len(ids)):
            for k in range(free + 1):
                words[k, w] = word_topic[ids[w], k]

        value = log_posterior(logits, mean, precision, words, counts, shares, fits)
        for steps in range(MAX_STEPS + 1):
            for doubt in (1.0, 0.7, 0.0):  # far from the mode the exact curvature need not be positive definite
                derivatives(logits, mean, precision, words, counts, shares, fits, doubt, credit, gradient, factor)
                if cholesky(factor):
                    break
            if solve(factor, gradient, step) < tolerance or steps == MAX_STEPS:
                break
            size, before = 1.0, value
            for k in range(free):
                origin[k] = logits[k]
                if abs(step[k]) * size > MAX_MOVE:
                    size = MAX_MOVE / abs(step[k])
            for _ in range(MAX_HALVINGS):
                for k in range(free):
                    logits[k] = origin[k] + size * step[k]
                value = log_posterior(logits, mean, precision, words, counts, shares, fits)
                if value >= before:
                    break
                size *= 0.5

        total += value
        invert(factor, roots[d])
        for w in range(len(ids)):
            for k in range(free + 1):
                expected[ids[w], k] += counts[w] * credit[k, w]
    return total

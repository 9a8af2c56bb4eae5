"""The structural topic model (Roberts, Stewart and Airoldi 2016), fitted by variational EM."""

from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from threadpoolctl import threadpool_limits

from engine import processes
from engine.errors import UserError
from engine.topics.model import Shares, TopicModel, as_counts
from engine.topics.posterior import Posterior, infer, shares_of
from engine.topics.spectral import Anchors, spectral_topics

FIRST_VARIANCE = 20.0  # a wide first prior lets documents pull the topics apart
SMOOTHING = 1e-3  # added to every expected count, so that no word is impossible in any topic
RIDGE = 1.0  # on standardised covariates: nothing beside real data, but it settles collinear columns
ROUGH, FINE = 0.05, 1e-4  # log posterior that a document may leave ungained: during EM, and in results


class STM(TopicModel):
    """Topics whose prevalence depends on covariates.

    A document's K - 1 topic logits are normal with mean `gamma_[0] + x @ gamma_[1:]` and covariance `sigma_`.

    Args:
        n_topics: K.
        max_iterations: the most EM iterations.
        tolerance: EM stops when the bound improves by less than this fraction.
        max_documents: a larger corpus is fitted on a sample of this size, and the rest inferred.
        seed: draws that sample; nothing else is random.
        threads: all cores by default. The result is the same for any number.

    Attributes:
        topic_word_: (K, V) beta, each topic's word probabilities.
        doc_topic_: (D, K) theta, each document's topic shares at the posterior mode.
        gamma_: (1 + P, K - 1), the intercept first and then the covariates as given.
        sigma_: (K - 1, K - 1).
        bound_: the Laplace approximation to the log-likelihood of all D documents.
        bounds_: the bound of the fitted documents at each iteration.
    """

    stored = ("topic_word_", "gamma_", "sigma_", "blind_mean_", "blind_sigma_")

    def __init__(
        self,
        n_topics: int,
        *,
        max_iterations: int = 100,
        tolerance: float = 2e-5,
        max_documents: int = 50_000,
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        super().__init__(n_topics, max_documents=max_documents, seed=seed)
        self.max_iterations = max_iterations
        self.tolerance = tolerance
        self.threads = threads

    def fit(
        self,
        counts: ArrayLike | sparse.sparray,
        covariates: ArrayLike | None = None,
        *,
        anchors: Anchors = (),
        progress: Callable[[float], None] | None = None,
    ) -> Self:
        matrix = self._checked(counts)
        design = _design(covariates, matrix.shape[0])
        fitted = self._rows_to_fit(matrix)
        sample = matrix[fitted]
        with threadpool_limits(1, "blas"):  # how BLAS splits a sum depends on its threads
            self.topic_word_ = spectral_topics(sample, self.n_topics, anchors=anchors, threads=self._threads)
            prior = self._anchor_prior(sample, anchors) + SMOOTHING
            fitted_logits = self._expectation_maximisation(sample, design[fitted], prior, progress)
            means = design @ self.gamma_
            logits = means.copy()
            logits[fitted] = fitted_logits
            posterior = self._infer(matrix, means, self.sigma_, logits, FINE)
        self.doc_topic_, self.bound_ = shares_of(posterior.logits), float(posterior.bound)
        return self

    def infer(self, counts: ArrayLike | sparse.sparray, covariates: ArrayLike | None = None) -> Shares:
        """Without `covariates` the prior is that of a document whose covariates are unknown."""
        matrix = as_counts(counts, n_words=self.topic_word_.shape[1])
        if covariates is None:
            means, sigma = np.tile(self.blind_mean_, (matrix.shape[0], 1)), self.blind_sigma_
        else:
            design = _design(covariates, matrix.shape[0])
            if design.shape[1] != len(self.gamma_):
                raise UserError(f"The model was fitted with {len(self.gamma_) - 1} covariates.")
            means, sigma = design @ self.gamma_, self.sigma_
        with threadpool_limits(1, "blas"):
            posterior = self._infer(matrix, means, sigma, means, FINE, variances=True)
        return Shares(shares_of(posterior.logits), posterior.share_variance)

    @property
    def _threads(self) -> int:
        return self.threads or processes.threads()

    def _infer(
        self,
        counts: sparse.csr_array,
        means: np.ndarray,
        sigma: np.ndarray,
        start: np.ndarray,
        tolerance: float,
        variances: bool = False,
    ) -> Posterior:
        return infer(
            counts, self.topic_word_, means, sigma,
            start=start, tolerance=tolerance, threads=self._threads, variances=variances,
        )  # fmt: skip

    def _expectation_maximisation(
        self,
        counts: sparse.csr_array,
        design: np.ndarray,
        prior: np.ndarray,
        progress: Callable[[float], None] | None,
    ) -> np.ndarray:
        """Set the parameters and return the documents' logits (D, K - 1)."""
        n_documents, free = counts.shape[0], self.n_topics - 1
        regression = _ridge(design)
        logits, means = np.zeros((2, n_documents, free))
        self.sigma_, self.bounds_ = FIRST_VARIANCE * np.eye(free), []
        for iteration in range(self.max_iterations):
            posterior = self._infer(counts, means, self.sigma_, logits, ROUGH)
            logits = posterior.logits
            expected = posterior.expected.T + prior
            self.topic_word_ = expected / expected.sum(axis=1, keepdims=True)
            self.gamma_ = regression @ logits
            means = design @ self.gamma_
            self.sigma_ = (posterior.covariance + (logits - means).T @ (logits - means)) / n_documents
            self.bounds_.append(float(posterior.bound))
            if progress:
                progress(1 - 0.9 ** (iteration + 1))
            if iteration and self.bounds_[-1] - self.bounds_[-2] < self.tolerance * abs(self.bounds_[-2]):
                break
        self.blind_mean_ = means.mean(axis=0)
        self.blind_sigma_ = self.sigma_ + (means - self.blind_mean_).T @ (means - self.blind_mean_) / n_documents
        return logits


def _design(covariates: ArrayLike | None, n_documents: int) -> np.ndarray:
    """(D, 1 + P): a column of ones, then the covariates."""
    if covariates is None:
        return np.ones((n_documents, 1))
    try:
        design = np.column_stack([np.ones(n_documents), np.asarray(covariates, np.float64)])
    except (TypeError, ValueError) as error:
        raise UserError(f"Covariates must be numbers, with a row for each of the {n_documents} documents.") from error
    if not np.isfinite(design).all():
        raise UserError("Covariates must have no missing or infinite values.")
    return design


def _ridge(design: np.ndarray) -> np.ndarray:
    """The (1 + P, D) matrix that turns logits into coefficients. The intercept is not penalised."""
    centre = design[:, 1:].mean(axis=0)
    centred = design[:, 1:] - centre
    scale = np.where(np.ptp(centred, axis=0) > 0, centred.std(axis=0), np.inf)
    standard = centred / scale
    slopes = np.linalg.solve(standard.T @ standard + RIDGE * np.eye(len(scale)), standard.T) / scale[:, None]
    return np.vstack([1 / len(design) - centre @ slopes, slopes])

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, sparse

from engine.topics import kernel
from engine.topics.posterior import infer, shares_of

SIZES = {"seed": st.integers(0, 2**31), "n_topics": st.integers(2, 9), "n_words": st.integers(1, 30)}


class Document:
    def __init__(self, seed, n_topics, n_words, repeats=4):
        rng, free = np.random.default_rng(seed), n_topics - 1
        root = rng.normal(size=(free, free))
        self.precision, self.mean = root @ root.T / free + 0.3 * np.eye(free), rng.normal(size=free)
        self.words = rng.gamma(0.5, size=(n_topics, n_words)) / 100 + 1e-6
        self.counts = rng.integers(1, repeats, n_words).astype(float)
        self.somewhere = rng.normal(size=free)

    def at(self, logits):
        """The log posterior, its gradient and its Hessian."""
        given, free = (logits, self.mean, self.precision, self.words, self.counts), len(logits)
        shares, fits, gradient, lower = (
            np.empty(free + 1),
            np.empty(len(self.counts)),
            np.empty(free),
            np.zeros((free, free)),
        )
        value = kernel.log_posterior(*given, shares, fits)
        kernel.derivatives(*given, shares, fits, 1.0, np.empty_like(self.words), gradient, lower)
        return value, gradient, -(lower + np.tril(lower, -1).T)

    def posterior(self):
        counts, sigma = sparse.csr_array(self.counts[None]), np.linalg.inv(self.precision)
        options = {"start": self.somewhere[None], "tolerance": 1e-10, "threads": 1, "variances": True}
        return infer(counts, self.words, self.mean[None], sigma, **options)


@settings(deadline=None, max_examples=40, derandomize=True)
@given(**SIZES)
def test_gradient_and_hessian_match_finite_differences(seed, n_topics, n_words):
    document = Document(seed, n_topics, n_words)
    logits, offset = document.somewhere, document.somewhere - document.mean
    value, gradient, hessian = document.at(logits)
    fits = shares_of(logits[None])[0] @ document.words
    assert value == pytest.approx(document.counts @ np.log(fits) - offset @ document.precision @ offset / 2)
    for k, nudge in enumerate(1e-5 * np.eye(n_topics - 1)):
        above, below = document.at(logits + nudge), document.at(logits - nudge)
        assert gradient[k] == pytest.approx((above[0] - below[0]) / 2e-5, abs=1e-5)
        np.testing.assert_allclose(hessian[k], (above[1] - below[1]) / 2e-5, atol=1e-5)


@settings(deadline=None, max_examples=40, derandomize=True)
@given(**SIZES, repeats=st.sampled_from([2, 5, 1000]))
def test_the_posterior_is_the_laplace_approximation_at_a_mode(seed, n_topics, n_words, repeats):
    document = Document(seed, n_topics, n_words, repeats)
    found = document.posterior()
    value, _, hessian = document.at(found.logits[0])
    assert -optimize.minimize(lambda logits: -document.at(logits)[0], found.logits[0]).fun < value + 1e-6
    np.testing.assert_allclose(found.covariance, np.linalg.inv(-hessian), rtol=1e-5, atol=1e-8)
    np.testing.assert_allclose(found.expected.sum(axis=1), document.counts)
    assert found.bound == pytest.approx(value + np.linalg.slogdet(found.covariance @ document.precision)[1] / 2)


def test_share_variances_match_draws_from_the_posterior():
    found = Document(0, 3, 30, repeats=100).posterior()
    draws = np.random.default_rng(0).multivariate_normal(found.logits[0], found.covariance, 20_000)
    np.testing.assert_allclose(found.share_variance[0], shares_of(draws).var(axis=0), rtol=0.05)

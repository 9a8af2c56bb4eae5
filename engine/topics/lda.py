"""Latent Dirichlet allocation, fitted by gensim."""

from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import digamma, gammaln

from engine.processes import IMPORTING
from engine.topics.model import Shares, TopicModel, as_counts
from engine.topics.spectral import Anchors, spectral_topics

INFERENCE_STEPS = 30
WORD_PRIOR = 0.01
CHUNK = 1024


class LDA(TopicModel):
    """Topics with one Dirichlet prior for all documents. Covariates are accepted and ignored.

    Args:
        n_topics: K.
        passes: how often gensim goes through the documents.
        max_documents: a larger corpus is fitted on a sample of this size, and the rest inferred.
        seed: draws that sample and gensim's start.

    Attributes:
        topic_word_: (K, V).
        doc_topic_: (D, K), posterior means.
        alpha_: (K,), the Dirichlet prior.
        bound_: the variational bound of all D documents, given `topic_word_`.
    """

    stored = ("topic_word_", "alpha_")

    def __init__(self, n_topics: int, *, passes: int = 5, max_documents: int = 50_000, seed: int = 0) -> None:
        super().__init__(n_topics, max_documents=max_documents, seed=seed)
        self.passes = passes

    def fit(
        self,
        counts: ArrayLike | sparse.sparray,
        covariates: ArrayLike | None = None,
        *,
        anchors: Anchors = (),
        progress: Callable[[float], None] | None = None,
    ) -> Self:
        with IMPORTING:
            from gensim import matutils, models

        matrix = self._checked(counts)
        sample = matrix[self._rows_to_fit(matrix)]
        words = {index: str(index) for index in range(matrix.shape[1])}
        model = models.LdaModel(num_topics=self.n_topics, id2word=words, eval_every=None, random_state=self.seed)
        if anchors:
            start = spectral_topics(sample, self.n_topics, anchors=anchors) * sample.sum() / self.n_topics
            model.state.sstats[:] = start
            model.eta = model.state.eta = (self._anchor_prior(sample, anchors) + WORD_PRIOR).astype(model.dtype)
            model.sync_state()
        corpus = list(matutils.Sparse2Corpus(sparse.csr_matrix(sample), documents_columns=False))
        for done in range(self.passes):
            model.update(corpus, update_every=0 if anchors else 1)  # small batches would forget the start
            if progress:
                progress((done + 1) / self.passes)
        table = model.state.get_lambda().astype(np.float64)
        self.topic_word_, self.alpha_ = table / table.sum(axis=1, keepdims=True), model.alpha.astype(np.float64)
        posterior, self.bound_ = self._posterior(matrix)
        self.doc_topic_ = posterior / posterior.sum(axis=1, keepdims=True)
        return self

    def infer(self, counts: ArrayLike | sparse.sparray, covariates: ArrayLike | None = None) -> Shares:
        """gensim's own inference starts at random, so a review's shares would depend on its batch. This does not."""
        posterior, _ = self._posterior(as_counts(counts, n_words=self.topic_word_.shape[1]))
        total = posterior.sum(axis=1, keepdims=True)
        shares = posterior / total
        return Shares(shares, shares * (1 - shares) / (total + 1))

    def _posterior(self, counts: sparse.csr_array) -> tuple[np.ndarray, float]:
        """Each document's Dirichlet parameters (D, K), and the bound."""
        posterior = np.ones((counts.shape[0], self.n_topics))
        bound = counts.shape[0] * (gammaln(self.alpha_.sum()) - gammaln(self.alpha_).sum())
        word_topic = np.ascontiguousarray(self.topic_word_.T)
        for first in range(0, len(posterior), CHUNK):
            chunk, gamma = counts[first : first + CHUNK], posterior[first : first + CHUNK]
            documents, words, ratios = chunk.tocoo().row, word_topic[chunk.indices], chunk.copy()
            for _ in range(INFERENCE_STEPS):
                log_shares = digamma(gamma) - digamma(gamma.sum(axis=1, keepdims=True))
                weights = np.exp(log_shares)
                fits = np.einsum("nk,nk->n", weights[documents], words)
                ratios.data = chunk.data / fits
                gamma[:] = self.alpha_ + weights * (ratios @ word_topic)
            bound += chunk.data @ np.log(fits) + ((self.alpha_ - gamma) * log_shares).sum()
            bound += gammaln(gamma).sum() - gammaln(gamma.sum(axis=1)).sum()
        return posterior, float(bound)

"""What every topic model offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from engine.errors import UserError
from engine.topics.spectral import Anchors

ANCHOR_HOLD = 0.1  # prior counts of an anchor word, for each time it occurs
ANCHOR_FLOOR = 0.3  # and more if needed, until a topic's anchors weigh this much of an average topic


class Shares(NamedTuple):
    """Documents' topic shares (D, K), and the posterior variance of each."""

    values: np.ndarray
    variances: np.ndarray


class TopicModel(ABC):
    """Fits K topics to the word counts (D, V) of documents, which may have covariates (D, P)."""

    stored: ClassVar[tuple[str, ...]]  # the arrays that `infer` needs

    topic_word_: np.ndarray  # (K, V)
    doc_topic_: np.ndarray  # (D, K)
    bound_: float

    def __init__(self, n_topics: int, *, max_documents: int = 50_000, seed: int = 0) -> None:
        if n_topics < 2:
            raise UserError("A topic model needs at least 2 topics.")
        self.n_topics = n_topics
        self.max_documents = max_documents
        self.seed = seed

    @abstractmethod
    def fit(
        self,
        counts: ArrayLike | sparse.sparray,
        covariates: ArrayLike | None = None,
        *,
        anchors: Anchors = (),
        progress: Callable[[float], None] | None = None,
    ) -> Self:
        """Each group of word indices in `anchors` starts one of the first topics; `progress` is told a fraction."""

    @abstractmethod
    def infer(self, counts: ArrayLike | sparse.sparray, covariates: ArrayLike | None = None) -> Shares:
        """The shares of new documents. A document's result does not depend on the others."""

    def transform(self, counts: ArrayLike | sparse.sparray, covariates: ArrayLike | None = None) -> np.ndarray:
        """The shares (D, K) of new documents."""
        return self.infer(counts, covariates).values

    def save(self, path: Path) -> None:
        np.savez(path, **{name: getattr(self, name) for name in self.stored})

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            model = cls(len(arrays["topic_word_"]))
            for name in cls.stored:
                setattr(model, name, arrays[name])
        return model

    def _anchor_prior(self, counts: sparse.csr_array, anchors: Anchors) -> np.ndarray:
        """(K, V) counts added to the data's. They keep an anchored topic from filling up with unrelated words."""
        prior, frequency = np.zeros((self.n_topics, counts.shape[1])), counts.sum(axis=0)
        for topic, group in enumerate(anchors):
            own = frequency[list(group)]
            missing = ANCHOR_FLOOR * frequency.sum() / self.n_topics / max(own.sum(), 1) - 1
            prior[topic, group] = max(missing, ANCHOR_HOLD) * own
        return prior

    def _rows_to_fit(self, counts: sparse.csr_array) -> np.ndarray:
        rows = np.flatnonzero(np.diff(counts.indptr))
        return np.sort(np.random.default_rng(self.seed).permutation(rows)[: self.max_documents])

    def _checked(self, counts: ArrayLike | sparse.sparray) -> sparse.csr_array:
        matrix = as_counts(counts)
        n_words = len(np.unique(matrix.indices))
        if n_words < self.n_topics:
            raise UserError(f"{self.n_topics} topics need at least as many distinct words; there are {n_words}.")
        return matrix


def as_counts(counts: ArrayLike | sparse.sparray, *, n_words: int | None = None) -> sparse.csr_array:
    """A checked copy in canonical form."""
    matrix = sparse.csr_array(counts, dtype=np.float64, copy=True)
    if matrix.ndim != 2 or not np.isfinite(matrix.data).all() or (matrix.data < 0).any():
        raise UserError("Word counts must be a documents-by-words table with no negative or missing entries.")
    if n_words is not None and matrix.shape[1] != n_words:
        raise UserError(f"The model knows {n_words} words, but the counts have {matrix.shape[1]} columns.")
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix

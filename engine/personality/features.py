"""From counts of terms to the features that the weights multiply."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import scipy.sparse
from numpy.typing import NDArray

from engine.personality.terms import PAIR, PIECE, STYLE, WORD, TermCounts

_MIN_AUTHORS = {WORD: 5, PAIR: 15, PIECE: 15, STYLE: 5}


@dataclass(frozen=True)
class Vocabulary:
    """The terms of each kind that a model knows, and their scales: the idf, or for a style 1 / standard deviation."""

    terms: dict[str, pa.Array]
    scales: dict[str, NDArray[np.float32]]

    @classmethod
    def fit(cls, counts: TermCounts) -> Self:
        """Keep the terms that several authors use, so that no weight gives away one author's words."""
        terms, scales = {}, {}
        for kind, block in counts.blocks.items():
            seen = block.term.unique()
            matrix = block.count(seen)
            authors = np.bincount(matrix.indices, minlength=len(seen))
            common = np.flatnonzero(authors >= _MIN_AUTHORS[kind])
            if kind == STYLE:
                scale = 1 / np.maximum(np.sqrt(per_word(matrix, counts.words).toarray()).std(axis=0), 0.01)
            else:
                scale = 1 + np.log((1 + len(counts.words)) / (1 + authors))
            order = common[seen.take(common).to_numpy(zero_copy_only=False).argsort()]  # sorted terms compress well
            terms[kind], scales[kind] = seen.take(order), scale[order].astype(np.float32)
        return cls(terms, scales)

    def features(self, counts: TermCounts) -> dict[str, scipy.sparse.csr_matrix]:
        """(n_texts, n_terms) for each kind: unit-length sublinear TF-IDF, or for styles the root of the rate."""
        features = {}
        for kind, terms in self.terms.items():
            matrix = counts.blocks[kind].count(terms)
            scale = self.scales[kind][matrix.indices]
            if kind == STYLE:
                matrix.data = np.sqrt(per_word(matrix, counts.words).data) * scale
            else:
                matrix.data = (1 + np.log(matrix.data)) * scale
                matrix.data /= _by_entry(matrix, np.sqrt(_row_squares(matrix)))
            features[kind] = matrix
        return features


def per_word(matrix: scipy.sparse.csr_matrix, words: NDArray[np.integer]) -> scipy.sparse.csr_matrix:
    """Counts divided by the length of their text."""
    return _with_data(matrix, matrix.data / _by_entry(matrix, np.maximum(words, 1)))


def _row_squares(matrix: scipy.sparse.csr_matrix) -> NDArray[np.float32]:
    return _with_data(matrix, matrix.data**2) @ np.ones(matrix.shape[1], np.float32)


def _by_entry(matrix: scipy.sparse.csr_matrix, by_row: NDArray[np.number]) -> NDArray[np.float32]:
    return np.repeat(by_row.astype(np.float32), np.diff(matrix.indptr))


def _with_data(matrix: scipy.sparse.csr_matrix, data: NDArray[np.floating]) -> scipy.sparse.csr_matrix:
    return scipy.sparse.csr_matrix((data, matrix.indices, matrix.indptr), shape=matrix.shape)

"""What each clause's wording is worth in stars, learned from the analyst's own reviews.

The model is linear in words and word pairs, so a review's estimate is the exact sum of its clauses' parts.
"""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
import scipy.sparse
from numpy.typing import NDArray

from engine.processes import IMPORTING
from engine.text.tokens import Tokens

FOLDS = 4
_BUCKETS = 2**18
_PENALTY = 0.5
_FILE = "wording.npz"


class _Terms(NamedTuple):
    """Hashed words and pairs. A long review's terms each count for less."""

    token: NDArray[np.int64]
    bucket: NDArray[np.int64]
    size: NDArray[np.float32]


def _terms(tokens: Tokens) -> _Terms:
    hashes = np.array([zlib.crc32(word.encode()) for word in tokens.vocabulary], np.int64)[tokens.ids]
    words = np.flatnonzero(~tokens.isin((".", ",", "。", "，")))
    follows = tokens.clause_index[words[1:]] == tokens.clause_index[words[:-1]]
    first, second = words[:-1][follows], words[1:][follows]
    token = np.concatenate([words, second])
    bucket = np.concatenate([hashes[words], (hashes[first] * 1_000_003 + hashes[second]) >> 1]) % _BUCKETS
    lengths = np.bincount(tokens.text_index[token], minlength=tokens.n_texts)
    return _Terms(token, bucket, (lengths[tokens.text_index[token]] + 4).astype(np.float32) ** -0.5)


@dataclass(frozen=True)
class WordingModel:
    """`weights` is (FOLDS + 1, buckets). Row f never saw the reviews of fold f; the last row is their mean."""

    weights: NDArray[np.float32]
    seen_rows: NDArray[np.integer]

    @classmethod
    def fit(cls, tokens: Tokens, rows: NDArray[np.integer], ratings: NDArray[np.floating]) -> Self:
        """Ridge regression of `ratings` (NaN where unknown) on the terms, once per fold."""
        with IMPORTING:
            from scipy.sparse.linalg import lsqr

        terms = _terms(tokens)
        # Common words such as "the" say nothing of their clause, so they are made costly to use.
        counts = np.bincount(terms.bucket, minlength=_BUCKETS)
        rarity = np.log1p(len(terms.bucket) / (counts + 1)).astype(np.float32) / 10
        design = scipy.sparse.csr_array(
            (terms.size * rarity[terms.bucket], (tokens.text_index[terms.token], terms.bucket)),
            shape=(tokens.n_texts, _BUCKETS),
        )
        weights = np.zeros((FOLDS + 1, _BUCKETS), np.float32)
        for fold in range(FOLDS):
            used = ~np.isnan(ratings) & (rows % FOLDS != fold)
            if used.any():
                centred = (ratings[used] - ratings[used].mean()).astype(np.float32)
                weights[fold] = rarity * lsqr(design[used], centred, damp=_PENALTY**0.5, iter_lim=30)[0]
        weights[FOLDS] = weights[:FOLDS].mean(axis=0)
        return cls(weights, rows)

    def save(self, folder: Path) -> None:
        np.savez(folder / _FILE, weights=self.weights, seen_rows=self.seen_rows)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / _FILE) as stored:
            return cls(stored["weights"], stored["seen_rows"])

    def clause_stars(self, tokens: Tokens, rows: NDArray[np.integer]) -> pd.DataFrame:
        """A line per clause: row, sentence, start, stop, stars. No review is scored by weights that saw its rating."""
        terms = _terms(tokens)
        fold = np.where(np.isin(rows, self.seen_rows), rows % FOLDS, FOLDS)
        parts = terms.size * self.weights[fold[tokens.text_index[terms.token]], terms.bucket]
        first = np.flatnonzero(tokens.breaks)
        text = tokens.text_index[first]
        return pd.DataFrame(
            {
                "row": rows[text],
                "sentence": tokens.sentence_index[first] - tokens.sentence_index[tokens.offsets[text]],
                "start": tokens.starts[first],
                "stop": tokens.ends[np.append(first, len(tokens))[1:] - 1],
                "stars": np.bincount(tokens.clause_index[terms.token], parts, len(first)).astype(np.float32),
            }
        )

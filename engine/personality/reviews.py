"""Scores of single reviews, corrected for what makes a review unlike the texts that the model learned from."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.personality.model import CompactModel
from engine.personality.terms import KINDS, PAIR, WORD, TermCounts, count_terms
from engine.personality.traits import TRAITS
from engine.text.tokens import Tokens

_SUBJECT_RATIO = 5  # a word this much commoner in the reviews than in the training text is about restaurants
_MIN_SUBJECT_COUNT = 3
_RAREST_RATE = 1e-6  # assumed for a word that the training text lacks
_STAR_KNOTS = np.arange(1.0, 6.0)
_LENGTH_KNOTS = np.log([1, 4, 16, 64, 256, 1024])
_PRIOR_WORDS = 50  # ridge penalty: a rating or length that the sample hardly has gets hardly any correction
_FILE = "correction.json"


@dataclass(frozen=True)
class ReviewScorer:
    """Gives each review log-odds whose word-weighted mean over any reviews scores their joined text.

    0 is a typical review of that length and rating in the fitted sample.
    """

    model: CompactModel
    muted: frozenset[str]  # the subject's words: dishes, "waiter", "delicious"
    expected: NDArray[np.float64]  # (n_predictors, n_traits): what stars and length alone predict

    @classmethod
    def fit(cls, model: CompactModel, tokens: Tokens, ratings: NDArray[np.floating]) -> Self:
        muted = _subject_words(model, tokens)
        counts = count_terms(tokens, muted=muted)
        predictors = _predictors(ratings, counts.words)
        weighted = predictors.T * counts.words
        penalty = np.diag([1e-6] + [_PRIOR_WORDS] * (predictors.shape[1] - 1))
        return cls(model, muted, np.linalg.solve(weighted @ predictors + penalty, weighted @ _raw(model, counts)))

    def score(self, tokens: Tokens, ratings: NDArray[np.floating]) -> pd.DataFrame:
        """A row per text: `words`, and a column per trait."""
        counts = count_terms(tokens, muted=self.muted)
        scores = _raw(self.model, counts) - _predictors(ratings, counts.words) @ self.expected
        frame = pd.DataFrame(scores.astype(np.float32), columns=list(TRAITS))
        frame.insert(0, "words", counts.words.astype(np.int32))
        return frame

    def word_pushes(self, tokens: Tokens, *, min_texts: int = 5) -> pd.DataFrame:
        """Each `word` or mark in at least `min_texts` of the texts, those `reviews`, and how it pushes each trait."""
        counts = count_terms(tokens, muted=self.muted)
        block = counts.blocks[WORD]
        pushes = sum(self.model.unit_weights(counts, kind) for kind in KINDS if kind != PAIR)
        frame = pd.DataFrame(pushes, columns=list(TRAITS))
        frame.insert(0, "word", block.term.to_pylist())
        frame.insert(1, "reviews", np.bincount(block.counts.indices, minlength=len(frame)))
        return frame[frame["reviews"] >= min_texts]

    def save(self, folder: Path) -> None:
        """Add the correction to a folder that holds the model."""
        stored = {"muted": sorted(self.muted), "expected": self.expected.tolist()}
        (folder / _FILE).write_text(json.dumps(stored), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = json.loads((folder / _FILE).read_text(encoding="utf-8"))
        return cls(CompactModel.load(folder), frozenset(stored["muted"]), np.array(stored["expected"]))


def _subject_words(model: CompactModel, tokens: Tokens) -> frozenset[str]:
    seen = pd.Series(np.bincount(tokens.ids[tokens.is_word], minlength=len(tokens.vocabulary)), tokens.vocabulary)
    rates = [pd.Series(own.word_rates, own.vocabulary.terms[WORD].to_pylist()) for own in model.families.values()]
    usual = np.max([rate.reindex(seen.index, fill_value=_RAREST_RATE) for rate in rates], axis=0)
    return frozenset(seen.index[(seen >= _MIN_SUBJECT_COUNT) & (seen > _SUBJECT_RATIO * usual * seen.sum())])


def _raw(model: CompactModel, counts: TermCounts) -> NDArray[np.float64]:
    totals = sum(counts.blocks[kind].counts @ model.unit_weights(counts, kind) for kind in KINDS)
    return totals / np.maximum(counts.words, 1)[:, None]


def _predictors(ratings: NDArray[np.floating], words: NDArray[np.integer]) -> NDArray[np.float64]:
    """An intercept and piecewise-linear terms of the stars and of the log length. An unknown rating has no term."""
    hats = [
        np.interp(values, knots, peak)
        for values, knots in ((ratings, _STAR_KNOTS), (np.log(np.maximum(words, 1)), _LENGTH_KNOTS))
        for peak in np.eye(len(knots))
    ]
    return np.nan_to_num(np.column_stack([np.ones(len(words)), *hats]))

"""Scores of single reviews, corrected for what makes a review unlike the texts that the model learned from."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.personality.files import (
    COMPACT,
    COMPARISON,
    TRANSFORMER,
    copy_part,
    read_report,
    weights_path,
    write_report,
)
from engine.personality.model import CompactModel
from engine.personality.terms import PAIR, PIECE, STYLE, WORD, count_terms, count_words
from engine.personality.traits import FAMILIES, TRAITS
from engine.personality.transformer.scorer import TransformerModel
from engine.text.tokens import Tokens

_SUBJECT_RATIO = 5  # a word this much commoner in the reviews than in the training text is about restaurants
_MIN_SUBJECT_COUNT = 3
_RAREST_RATE = 1e-6  # assumed for a word that the training text lacks
_STAR_KNOTS = np.arange(1.0, 6.0)
_LENGTH_KNOTS = np.log([1, 4, 16, 64, 256, 1024])
_PRIOR_WORDS = 50  # ridge penalty: a rating or length that the sample hardly has gets hardly any correction
_LIMIT_DEVIATIONS = 5
_MIN_PHRASE_REVIEWS = 5
_CORRECTION = "correction"


@dataclass(frozen=True)
class ReviewScorer:
    """Gives each review log-odds whose word-weighted mean over any reviews scores their joined text.

    0 is a typical review of that length and rating in the fitted sample.
    """

    compact: CompactModel
    transformer: TransformerModel | None  # if given, it does the scoring
    muted: frozenset[str]  # the subject's words, which the compact model ignores: dishes, "waiter", "delicious"
    expected: NDArray[np.floating]  # (n_predictors, n_traits): what stars and length alone predict
    limits: NDArray[np.float64]  # (n_traits,): the largest score times the root of its words

    @property
    def min_words(self) -> int:
        return (self.transformer or self.compact).min_words

    @classmethod
    def fit(
        cls, compact: CompactModel, transformer: TransformerModel | None, tokens: Tokens, ratings: NDArray[np.floating]
    ) -> Self:
        uncorrected = cls(compact, transformer, _subject_words(compact, tokens), np.zeros(0), np.zeros(0))
        scores, words = uncorrected._raw(tokens)
        predictors = _predictors(ratings, words)
        weighted = predictors.T * words
        penalty = np.diag([1e-6] + [_PRIOR_WORDS] * (predictors.shape[1] - 1))
        centre = np.median(scores, axis=0)
        scores = centre + _capped(scores - centre, _limits(scores - centre, words), words)
        expected = np.linalg.solve(weighted @ predictors + penalty, weighted @ scores)
        return replace(uncorrected, expected=expected, limits=_limits(scores - predictors @ expected, words))

    def score(self, tokens: Tokens, ratings: NDArray[np.floating]) -> pd.DataFrame:
        """A row per text: `words`, and a column per trait."""
        scores, words = self._raw(tokens)
        scores = _capped(scores - _predictors(ratings, words) @ self.expected, self.limits, words)
        frame = pd.DataFrame(scores, columns=TRAITS, dtype=np.float32)
        frame.insert(0, "words", words.astype(np.int32))
        return frame

    def _raw(self, tokens: Tokens) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        if self.transformer:
            return self.transformer.review_scores(tokens.texts), count_words(tokens)
        counts = count_terms(tokens, muted=self.muted)
        return self.compact.review_scores(counts), counts.words

    def phrases(self, tokens: Tokens) -> pd.DataFrame:
        """Each common word or pair of words, its `reviews`, and what one use adds to the compact model's sums."""
        counts = count_terms(tokens, muted=self.muted)
        frames = []
        for unit, kinds in {WORD: (WORD, PIECE, STYLE), PAIR: (PAIR,)}.items():
            block = counts.blocks[unit]
            pushes = np.sum([self.compact.unit_weights(counts, kind) for kind in kinds], axis=0)
            reviews = np.bincount(block.counts.indices, minlength=len(pushes))
            common = np.flatnonzero(reviews >= _MIN_PHRASE_REVIEWS)
            names = pd.array(block.term.take(common).to_pylist(), "str")
            frames.append(pd.DataFrame(pushes[common], columns=TRAITS).assign(phrase=names, reviews=reviews[common]))
        phrases = pd.concat(frames)
        return phrases[phrases["phrase"].str.fullmatch(r"[a-z][a-z' ]*[a-z]")]

    def save(self, folder: Path, source: Path) -> None:
        """Fill `folder` with the correction, and with the models from `source` that it belongs to."""
        for part in (*FAMILIES, COMPARISON, *([TRANSFORMER] if self.transformer else [])):
            copy_part(part, source, folder)
        write_report(
            folder,
            _CORRECTION,
            {"muted": sorted(self.muted), "expected": self.expected.tolist(), "limits": self.limits.tolist()},
        )

    @classmethod
    def load(cls, folder: Path, cache: Path | None = None) -> Self:
        stored = read_report(folder, _CORRECTION)
        transformer = TransformerModel.load(folder, cache=cache) if model_name(folder) == TRANSFORMER else None
        expected, limits = np.array(stored["expected"]), np.array(stored["limits"])
        return cls(CompactModel.load(folder), transformer, frozenset(stored["muted"]), expected, limits)


def model_name(folder: Path) -> str:
    """Which model a saved `ReviewScorer` scores with."""
    return TRANSFORMER if weights_path(folder, TRANSFORMER).exists() else COMPACT


def _subject_words(model: CompactModel, tokens: Tokens) -> frozenset[str]:
    seen = pd.Series(np.bincount(tokens.ids[tokens.is_word], minlength=len(tokens.vocabulary)), tokens.vocabulary)
    rates = [pd.Series(own.word_rates, own.vocabulary.terms[WORD].to_pylist()) for own in model.families.values()]
    usual = np.max([rate.reindex(seen.index, fill_value=_RAREST_RATE) for rate in rates], axis=0)
    return frozenset(seen.index[(seen >= _MIN_SUBJECT_COUNT) & (seen > _SUBJECT_RATIO * usual * seen.sum())])


def _limits(scores: NDArray[np.float64], words: NDArray[np.integer]) -> NDArray[np.float64]:
    """A multiple of the robust standard deviation of centred scores, which falls with the root of the words."""
    return _LIMIT_DEVIATIONS * np.quantile(np.abs(scores) * np.sqrt(np.maximum(words, 1))[:, None], 0.68, axis=0)


def _capped(
    scores: NDArray[np.float64], limits: NDArray[np.float64], words: NDArray[np.integer]
) -> NDArray[np.float64]:
    """Scores are linear in counts, so without a cap one review with fifty emoji would decide its author's profile."""
    most = limits / np.sqrt(np.maximum(words, 1))[:, None]
    return np.clip(scores, -most, most)


def _predictors(ratings: NDArray[np.floating], words: NDArray[np.integer]) -> NDArray[np.float64]:
    """An intercept and piecewise-linear terms of the stars and of the log length. An unknown rating has no term."""
    hats = [
        np.interp(values, knots, peak)
        for values, knots in ((ratings, _STAR_KNOTS), (np.log(np.maximum(words, 1)), _LENGTH_KNOTS))
        for peak in np.eye(len(knots))
    ]
    return np.nan_to_num(np.column_stack([np.ones(len(words)), *hats]))

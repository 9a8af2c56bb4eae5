"""The opinion words in some texts, and what each of them counts."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.sentiment.lexicon import Reading
from engine.sentiment.modifiers import emphasis_of, modifiers_of
from engine.sentiment.settings import SentimentSettings
from engine.sentiment.word_lists import Role

SCORE_LIMIT = 5.0
NEGATED_PRAISE, NEGATED_COMPLAINT = 1.0, 0.5  # "not amazing" is no outrage, and "not terrible" faint praise
_STRONGEST_DEGREE = 2.0


class Opinions(NamedTuple):
    """An item per opinion word. It counts `weight * negation * degree * emphasis * complaint`."""

    first: NDArray[np.int64]  # its first token
    start: NDArray[np.int32]  # characters of the word itself
    end: NDArray[np.int32]
    phrase_start: NDArray[np.int32]  # where its modifiers begin
    weight: NDArray[np.float64]
    negation: NDArray[np.float64]  # 1, below 0 when negated, or 0 when only wished for
    degree: NDArray[np.float64]
    emphasis: NDArray[np.float64]
    complaint: NDArray[np.float64]

    @property
    def value(self) -> NDArray[np.float64]:
        """What each word adds to its review's score."""
        return self.weight * self.negation * self.degree * self.emphasis * self.complaint


def listed_opinions(reading: Reading, settings: SentimentSettings) -> Opinions:
    """The opinion words that are in the lists or among the corrections."""
    term = np.flatnonzero(reading.role == Role.OPINION)
    weight = reading.weight[term] if settings.graded else np.sign(reading.weight[term])
    terms = reading.terms
    return _modified(reading, terms.first[term], terms.start[term], terms.end[term], term, weight, settings)


def learned_opinions(reading: Reading, polarity: Mapping[str, float], settings: SentimentSettings) -> Opinions:
    """The words that no list holds but that have a `polarity` of 1 or -1."""
    tokens = reading.tokens
    weights = tokens.lookup(polarity, 0.0, np.float64) * settings.learned_weight
    first = np.flatnonzero(reading.unlisted_content & (weights != 0))
    terms_before = np.searchsorted(reading.terms.first, first)
    return _modified(reading, first, tokens.starts[first], tokens.ends[first], terms_before, weights[first], settings)


def _modified(
    reading: Reading,
    first: NDArray[np.int64],
    start: NDArray[np.int32],
    end: NDArray[np.int32],
    terms_before: NDArray[np.int64],
    weight: NDArray[np.float64],
    settings: SentimentSettings,
) -> Opinions:
    found = modifiers_of(reading, first, terms_before)
    negated = found.negations % 2 == 1
    negation, degree = np.where(negated, -1.0, 1.0), np.minimum(found.degree, _STRONGEST_DEGREE)
    if settings.graded:
        limit = np.where(weight > 0, NEGATED_PRAISE, NEGATED_COMPLAINT)
        negation = np.where(negated, -limit / np.maximum(np.abs(weight), limit), 1.0)
    negation[found.hypothetical & (weight > 0) & ~negated] = 0.0
    phrase_start = start.copy()
    phrase_start[found.earliest >= 0] = reading.terms.start[found.earliest[found.earliest >= 0]]
    complaint = np.where(weight * negation < 0, settings.complaint_weight, 1.0)
    return Opinions(first, start, end, phrase_start, weight, negation, degree, emphasis_of(reading, first), complaint)

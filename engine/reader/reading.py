"""The networks' outputs as tables. `start:end` are characters of the text that `text_index` names."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from engine.reader.outputs import DISH_FIRST, STAFF_FIRST, Outputs
from engine.reader.pieces import Pieces
from engine.reader.points import POINTS
from engine.text.tokens import Tokens

VECTOR_SCALE = 255  # a stored vector is a unit vector times this, as 8-bit integers
# The networks underrate what is rare, faults and names of staff. These were chosen on the development labels.
_FAULTED, _FAULTED_AGAINST_PRAISED = 0.3, 0.5
_NAMED_FROM = {DISH_FIRST: 0.5, STAFF_FIRST: 0.35}
_FEWEST_CLAUSE_TOKENS = 3  # "bland," says little alone, so such a span begins with the clause before


@dataclass(frozen=True, eq=False)
class Reading:
    tokens: Tokens
    languages: NDArray[np.str_]  # (n_texts,) ISO 639-1 codes
    pieces: Pieces
    outputs: Outputs[NDArray[Any]]
    thresholds: NDArray[np.float64]  # (n_points,)

    @cached_property
    def sentences(self) -> pd.DataFrame:
        """text_index, start, end, and sentiment from -2 to 2."""
        bounds = self.pieces.bounds
        return self._spans(bounds[:-1], bounds[1:] - 1).assign(sentiment=self.outputs.sentiment.clip(-2, 2))

    @cached_property
    def vectors(self) -> NDArray[np.int8]:
        """(n_sentences, VECTOR_SIZE)."""
        return np.rint(self.outputs.vectors * VECTOR_SCALE).clip(-127, 127).astype(np.int8)

    @cached_property
    def points(self) -> pd.DataFrame:
        """A row per sentence and point, in reading order.

        Columns: text_index, start and end (the clause), cue_start and cue_end (the word that tells it most), sentence
        (a row of `sentences`), point and confidence.
        """
        tokens, confidence = self.tokens, expit(self.outputs.points)
        sentence, point = np.nonzero(confidence >= self.thresholds)
        piece = self.pieces.bounds[sentence] + self.outputs.cues[sentence, point]
        order = np.argsort(piece, kind="stable")
        sentence, point, piece = sentence[order], point[order], piece[order]
        opening, closing = (
            self.pieces.token[at] for at in (self.pieces.bounds[sentence], self.pieces.bounds[sentence + 1] - 1)
        )

        cue = self.pieces.token[piece]
        clause_firsts = np.append(np.flatnonzero(tokens.breaks), len(tokens))
        clause = tokens.clause_index[cue]
        short = np.diff(clause_firsts)[clause] < _FEWEST_CLAUSE_TOKENS
        first = np.maximum(clause_firsts[np.maximum(clause - short, 0)], opening)
        last_word = np.maximum.accumulate(np.where(tokens.is_word, np.arange(len(tokens)), 0))
        last = np.minimum(clause_firsts[clause + 1] - 1, closing)
        last = np.where(last_word[last] >= first, last_word[last], last)
        cue = np.minimum(cue, last)
        return pd.DataFrame(
            {
                "text_index": tokens.text_index[cue],
                "start": tokens.starts[first],
                "end": tokens.ends[last],
                "cue_start": tokens.starts[cue],
                "cue_end": tokens.ends[cue],
                "sentence": sentence.astype(np.int32),
                "point": pd.array(list(POINTS), dtype="str").take(point),
                "confidence": confidence[sentence, point],
            }
        )

    @cached_property
    def dishes(self) -> pd.DataFrame:
        """text_index, start, end, confidence, and sentiment from -1 to 1: exactly 0 where no opinion is given."""
        return self._names(DISH_FIRST)

    @cached_property
    def staff(self) -> pd.DataFrame:
        """The names of staff, in the columns of `dishes`."""
        return self._names(STAFF_FIRST)

    @cached_property
    def in_dish(self) -> NDArray[np.float32]:
        """(n_tokens,): the probability that a token is part of a dish's name."""
        return np.maximum.reduceat(self._inside(DISH_FIRST), self._token_firsts[:-1])

    @cached_property
    def token_opinions(self) -> NDArray[np.float32]:
        """(n_tokens, 3): the probabilities of OPINIONS on whatever a token names. See `span_sentiment`."""
        return _means(self.outputs.opinions, self._token_firsts[:-1], self._token_firsts[1:])

    @cached_property
    def _token_firsts(self) -> NDArray[np.int64]:
        return np.searchsorted(self.pieces.token, np.arange(len(self.tokens) + 1))

    def _inside(self, first_tag: int) -> NDArray[np.float32]:
        return self.outputs.tags[:, first_tag] + self.outputs.tags[:, first_tag + 1]

    def _names(self, first_tag: int) -> pd.DataFrame:
        pieces, tags = self.pieces, self.outputs.tags
        runs = np.append(np.flatnonzero(~pieces.continues), len(pieces.ids))  # of letters, which are tagged as one
        first, stop = runs[:-1], runs[1:]
        inside = _means(self._inside(first_tag)[:, None], first, stop)[:, 0] >= _NAMED_FROM[first_tag]
        opens = (tags[first, first_tag] > tags[first, first_tag + 1]) | np.isin(first, pieces.bounds)
        carries_on = inside & np.roll(inside, 1) & ~opens
        # A name neither starts nor ends with a mark.
        name, words = np.cumsum(inside & ~carries_on), np.flatnonzero(inside & self.tokens.is_word[pieces.token[first]])
        first = first[words[np.diff(name[words], prepend=0) > 0]]
        stop = stop[words[np.diff(name[words], append=len(name) + 1) > 0]]
        return self._spans(first, stop - 1).assign(
            confidence=_means(self._inside(first_tag)[:, None], first, stop)[:, 0],
            sentiment=span_sentiment(self.outputs.opinions, first, stop),
        )

    def _spans(self, first: NDArray[np.int64], last: NDArray[np.int64]) -> pd.DataFrame:
        text_index = self.tokens.text_index[self.pieces.token[first]]
        return pd.DataFrame(
            {"text_index": text_index, "start": self.pieces.starts[first], "end": self.pieces.ends[last]}
        )


def span_sentiment(
    opinions: NDArray[Any], first: NDArray[np.integer], stop: NDArray[np.integer]
) -> NDArray[np.float32]:
    """For each span of rows of `opinions`, the probability of praise, or minus that of a fault; 0 for no opinion."""
    faulted, neither, praised = _means(opinions, first, stop).T
    held = [
        faulted >= np.maximum(_FAULTED_AGAINST_PRAISED * praised, _FAULTED),
        praised >= np.maximum(neither, faulted),
    ]
    return np.select(held, [-faulted, praised]).astype(np.float32)


def _means(values: NDArray[Any], first: NDArray[np.integer], stop: NDArray[np.integer]) -> NDArray[np.float32]:
    """The mean of each span of rows. Spans are short, so they grow a row at a time, all together."""
    sizes, sums = stop - first, values.take(first, axis=0).astype(np.float32, copy=False)
    longer, step = np.flatnonzero(sizes > 1), 1
    while len(longer):
        sums[longer] += values.take(first[longer] + step, axis=0)
        step += 1
        longer = longer[sizes[longer] > step]
    sums /= sizes[:, None]
    return sums

"""Sentences as pieces, with what a network should say of them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.reader.batching import piece_grid
from engine.reader.outputs import DISH_FIRST, N_TAGS, OPINIONS, OUTSIDE, STAFF_FIRST
from engine.reader.pieces import MAX_PIECES, Pieces, Vocabulary
from engine.reader.points import POINTS
from engine.reader.training.labels import DISH, STAFF
from engine.text.tokens import tokenize

_FIRST_TAG = {DISH: DISH_FIRST, STAFF: STAFF_FIRST}  # the inner tag follows it
_POINT_INDEX = {key: index for index, key in enumerate(POINTS)}


class Examples(NamedTuple):
    """The first six have a row per sentence, the rest a row per piece."""

    lengths: NDArray[np.int64]
    points: NDArray[np.float16]  # probabilities; NaN in all where only the vector is known
    cue_starts: NDArray[np.uint8]  # the pieces of each point's cue; none if equal
    cue_stops: NDArray[np.uint8]
    sentiment: NDArray[np.float16]
    vectors: NDArray[np.float16]
    ids: NDArray[np.int32]
    capitalised: NDArray[np.bool_]
    tags: NDArray[np.float16]  # probabilities
    opinions: NDArray[np.float16]  # probabilities, scaled by that of being in a name

    @property
    def bounds(self) -> NDArray[np.int64]:
        return np.append(0, np.cumsum(self.lengths))


_PER_SENTENCE = Examples._fields.index("ids")


def join(parts: Sequence[Examples]) -> Examples:
    return Examples(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


def take(examples: Examples, bounds: NDArray[np.int64], sentences: NDArray[np.int64]) -> Examples:
    """Sentences of one length. The arrays with a row per piece gain a first axis, for the sentence."""
    grid = piece_grid(bounds, sentences)
    arrays: Sequence[NDArray[Any]] = examples
    return Examples(*(array[sentences if at < _PER_SENTENCE else grid] for at, array in enumerate(arrays)))


def blank(lengths: NDArray[np.int64], ids: NDArray[np.int32], capitalised: NDArray[np.bool_]) -> Examples:
    """Examples about which nothing is known yet."""
    n = len(lengths)
    return Examples(
        lengths,
        np.full((n, len(POINTS)), np.nan, np.float16),
        np.zeros((n, len(POINTS)), np.uint8),
        np.zeros((n, len(POINTS)), np.uint8),
        np.zeros(n, np.float16),
        np.zeros((n, 0), np.float16),
        ids,
        capitalised,
        np.zeros((len(ids), N_TAGS), np.float16),
        np.zeros((len(ids), len(OPINIONS)), np.float16),
    )


def whole_texts(texts: Sequence[str], vocabulary: Vocabulary) -> tuple[Examples, Pieces, NDArray[np.int64]]:
    """Each text as one sentence, cut off at MAX_PIECES; their pieces; and which of those the examples hold."""
    tokens = tokenize(texts)
    pieces = vocabulary.cut(tokens)
    bounds = np.searchsorted(pieces.token, tokens.offsets)
    lengths = np.diff(bounds)
    kept = np.flatnonzero(np.arange(bounds[-1]) - np.repeat(bounds[:-1], lengths) < MAX_PIECES)
    return blank(lengths.clip(max=MAX_PIECES), pieces.ids[kept], pieces.capitalised[kept]), pieces, kept


def labelled(labels: pd.DataFrame, vocabulary: Vocabulary) -> Examples:
    examples, pieces, kept = whole_texts(labels["text"].tolist(), vocabulary)
    starts, ends, bounds = pieces.starts[kept], pieces.ends[kept], examples.bounds
    examples.points[:], examples.sentiment[:] = 0, labels["sentiment"]
    tags = np.full(len(kept), OUTSIDE)
    for sentence, marks in enumerate(labels["marks"]):
        offset, own = bounds[sentence], slice(bounds[sentence], bounds[sentence + 1])
        for mark in marks:
            first, stop = np.searchsorted(ends[own], mark.start, "right"), np.searchsorted(starts[own], mark.end)
            if mark.opinion is None:
                place = sentence, _POINT_INDEX[mark.key]
                examples.points[place] = 1
                if mark.start < mark.end:
                    examples.cue_starts[place], examples.cue_stops[place] = first, stop
            elif first < stop:
                tags[offset + first : offset + stop] = _FIRST_TAG[mark.key] + (np.arange(stop - first) > 0)
                examples.opinions[offset + first : offset + stop] = np.equal(OPINIONS, mark.opinion)
    examples.tags[np.arange(len(tags)), tags] = 1
    return examples

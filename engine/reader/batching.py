"""Batches of sentences, made so that the networks need no padding. Empty sentences are in none."""

import numpy as np
from numpy.typing import NDArray

_SHORTEST_COUNTED = 12  # very short sentences would otherwise come in hundreds


def by_length(lengths: NDArray[np.int64], size: int) -> list[NDArray[np.int64]]:
    """Positions in `lengths`, in batches of one length and at most `size` pieces, or of one sentence."""
    order = np.argsort(lengths, kind="stable")
    distinct, firsts = np.unique(lengths[order], return_index=True)
    return [
        batch
        for length, alike in zip(distinct.tolist(), np.split(order, firsts[1:]), strict=False)
        if length
        for batch in np.array_split(alike, -(-len(alike) // max(size // max(length, _SHORTEST_COUNTED), 1)))
    ]


def longest_first(lengths: NDArray[np.int64], size: int) -> list[NDArray[np.int64]]:
    """Positions in `lengths`, in batches of `size` sentences."""
    order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    return [order[first : first + size] for first in range(0, len(order), size)]


def pieces_of(bounds: NDArray[np.int64], sentences: NDArray[np.int64]) -> NDArray[np.int64]:
    """The positions of their pieces, sentence after sentence."""
    lengths = bounds[sentences + 1] - bounds[sentences]
    return np.arange(lengths.sum()) + np.repeat(bounds[sentences + 1] - np.cumsum(lengths), lengths)


def piece_grid(bounds: NDArray[np.int64], sentences: NDArray[np.int64]) -> NDArray[np.int64]:
    """(n_sentences, length), for sentences of one length."""
    return pieces_of(bounds, sentences).reshape(len(sentences), -1)

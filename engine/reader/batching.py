"""Batches of sentences that have one length, so that the networks need no padding."""

import numpy as np
from numpy.typing import NDArray

_SHORTEST_COUNTED = 12  # very short sentences would otherwise come in hundreds


def by_length(lengths: NDArray[np.int64], size: int) -> list[NDArray[np.int64]]:
    """Positions in `lengths`, in batches of at most `size` pieces, or of one sentence. Empty sentences are in none."""
    order = np.argsort(lengths, kind="stable")
    distinct, firsts = np.unique(lengths[order], return_index=True)
    return [
        batch
        for length, alike in zip(distinct.tolist(), np.split(order, firsts[1:]), strict=False)
        if length
        for batch in np.array_split(alike, -(-len(alike) // max(size // max(length, _SHORTEST_COUNTED), 1)))
    ]


def piece_grid(bounds: NDArray[np.int64], sentences: NDArray[np.int64]) -> NDArray[np.int64]:
    """(n_sentences, length): the positions of their pieces."""
    return bounds[sentences, None] + np.arange(bounds[sentences[0] + 1] - bounds[sentences[0]])

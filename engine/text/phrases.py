"""Finding listed phrases in tokens, all texts at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.text.tokens import SENTENCE, Tokens, tokenize


class Matches(NamedTuple):
    """Match i is phrase `phrase[i]` at tokens `first[i]:stop[i]`. Sorted by `first`."""

    first: NDArray[np.int64]
    stop: NDArray[np.int64]
    phrase: NDArray[np.int64]


class PhraseMatcher:
    """A trie of phrases that every token walks in step. Phrases are strings, or sequences of lower-case tokens."""

    def __init__(self, phrases: Sequence[str | Sequence[str]]) -> None:
        split = tokenize(phrase if isinstance(phrase, str) else "" for phrase in phrases)
        self._word_ids: dict[str, int] = {}
        edges: dict[tuple[int, int], int] = {}  # (node, word) -> node; the root is 0, and edge i leads to node i + 1
        ending: dict[int, int] = {}
        for index, phrase in enumerate(phrases):
            node = 0
            for word in split.words(*split.offsets[index : index + 2]) if isinstance(phrase, str) else phrase:
                node = edges.setdefault((node, self._word_ids.setdefault(word, len(self._word_ids))), len(edges) + 1)
            ending.setdefault(node, index)
        self._edges = pd.Index([node * len(self._word_ids) + word for node, word in edges], dtype=np.int64)
        self._phrase_at = np.array([ending.get(node, -1) for node in range(len(edges) + 1)])

    def find(self, tokens: Tokens, *, overlapping: bool = False) -> Matches:
        """The longest phrase starting at each token, within one sentence; of overlapping ones, the leftmost."""
        words = tokens.lookup(self._word_ids, -1, np.int64)
        following = np.append(np.where(tokens.breaks == SENTENCE, -1, words), -1)
        phrase, length = np.full(len(tokens), -1), np.zeros(len(tokens), np.int64)
        first = np.flatnonzero(words >= 0)
        node, word, depth = np.zeros(len(first), np.int64), words[first], 0
        while len(first):
            depth += 1
            node = self._edges.get_indexer(node * len(self._word_ids) + word) + 1
            alive = (node > 0) & (word >= 0)
            first, node = first[alive], node[alive]
            complete = self._phrase_at[node] >= 0
            phrase[first[complete]], length[first[complete]] = self._phrase_at[node[complete]], depth
            word = following[first + depth]
        first = np.flatnonzero(length)
        if not overlapping:
            first = first[leftmost(first, first + length[first])]
        return Matches(first, first + length[first], phrase[first])


def leftmost(first: NDArray[np.int64], stop: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Which of the spans, sorted by `first`, a left-to-right reader keeps so that none overlap."""
    keep = np.ones(len(first), bool)
    contested = np.flatnonzero(first[1:] < np.maximum.accumulate(stop)[:-1]) + 1
    reach = 0
    for index in contested.tolist():
        if keep[index - 1]:
            reach = stop[index - 1]
        keep[index] = first[index] >= reach
    return keep

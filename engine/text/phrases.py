"""Finding listed phrases in tokens, all texts at once."""

from collections.abc import Sequence
from itertools import chain, repeat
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
        given = [() if isinstance(phrase, str) else phrase for phrase in phrases]
        self._word_ids = {word: number for number, word in enumerate(dict.fromkeys(chain(split.vocabulary, *given)))}
        words = np.append(split.ids, np.fromiter(map(self._word_ids.get, chain(*given)), np.int64))
        sizes = np.fromiter(map(len, given), np.int64)
        starts = np.where(sizes > 0, len(split) + np.cumsum(sizes) - sizes, split.offsets[:-1])
        sizes += np.diff(split.offsets)

        # An edge is a node and a word, as one number. The root is 0, and edge i leads to node i + 1.
        nodes, edges = np.zeros(len(phrases), np.int64), np.zeros(0, np.int64)
        for depth in range(sizes.max(initial=0)):
            longer = sizes > depth
            taken, new = pd.factorize(nodes[longer] * len(self._word_ids) + words[starts[longer] + depth])
            nodes[longer], edges = len(edges) + 1 + taken, np.append(edges, new)
        self._edges, self._phrase_at = pd.Index(edges), np.full(len(edges) + 1, -1)
        endings, earliest = np.unique(nodes, return_index=True)
        self._phrase_at[endings] = earliest
        self._goes_on = np.bincount(edges // max(len(self._word_ids), 1), minlength=len(edges) + 1) > 0

    def find(self, tokens: Tokens, *, overlapping: bool = False) -> Matches:
        """The longest phrase starting at each token, within one sentence; of overlapping ones, the leftmost."""
        known = np.array([*map(self._word_ids.get, tokens.vocabulary, repeat(-1)), -1])
        opening = np.where(
            known >= 0, self._edges.get_indexer(known) + 1, 0
        )  # the node that each word leads to from the root
        first = np.flatnonzero((opening > 0).take(tokens.ids))
        phrase, stop = np.full(len(first), -1), first.copy()
        walking, node, at = np.arange(len(first)), opening.take(tokens.ids[first]), first + 1
        while len(walking):
            complete = self._phrase_at[node] >= 0
            phrase[walking[complete]], stop[walking[complete]] = self._phrase_at[node[complete]], at[complete]
            onward = np.flatnonzero(self._goes_on[node] & (at < len(tokens)))
            word = known.take(tokens.ids[at[onward]])
            listed = (word >= 0) & (tokens.breaks[at[onward]] != SENTENCE)
            onward = onward[listed]
            node = self._edges.get_indexer(node[onward] * len(self._word_ids) + word[listed]) + 1
            onward, node = onward[node > 0], node[node > 0]
            walking, at = walking[onward], at[onward] + 1
        found = np.flatnonzero(phrase >= 0)
        if not overlapping:
            found = found[leftmost(first[found], stop[found])]
        return Matches(first[found], stop[found], phrase[found])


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

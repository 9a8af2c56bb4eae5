"""Groups of nearly identical texts, found in linear time by MinHash and banding (Broder 1997).

Two texts are alike when they share most of their pairs of neighbouring words, whatever the case and punctuation.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

ALIKE = 0.7  # Jaccard similarity
FEWEST_WORDS = 8  # anything shorter is a stock phrase, such as "good food and good service"
BANDS, HASHES_PER_BAND = 8, 3  # a pair at the threshold shares a band 97 times in 100
FEWEST_AGREEING = 10  # of the 24 hashes, for a pair to be worth comparing in full
TEXTS_AT_ONCE = 2_000
UNSPACED = (0x3040, 0x9FFF)  # kana and Chinese characters, each taken as half a word


class TextIndex:
    """Each text's length and signature. Both depend on that text alone."""

    def __init__(self, texts: Sequence[str] | pd.Series) -> None:
        self._texts = pd.Series(texts, dtype="str").array
        self.words = np.zeros(len(texts), np.float32)
        self._signatures = np.zeros((len(texts), BANDS * HASHES_PER_BAND), np.uint32)
        for first in range(0, len(texts), TEXTS_AT_ONCE):
            part = slice(first, first + TEXTS_AT_ONCE)
            pairs, offsets, self.words[part] = word_pairs(self._texts[part].to_numpy(na_value=""))
            self._signatures[part] = _signatures(pairs, offsets)
        self._bands = _shared_bands(self._signatures, np.flatnonzero(self.words >= FEWEST_WORDS))
        self._compared: dict[tuple[int, int], bool] = {}

    def groups(self, among: NDArray[np.integer]) -> NDArray[np.int32]:
        """For each of these texts, in ascending order, a number that it shares with those alike. No other has a say."""
        links = self._likely_pairs(among)
        links = np.searchsorted(among, links[self._are_alike(links)])
        graph = sparse.coo_array((np.ones(len(links), bool), tuple(links.T)), shape=(len(among), len(among)))
        return connected_components(graph, directed=False)[1]

    def _likely_pairs(self, among: NDArray[np.integer]) -> NDArray[np.int64]:
        """(n, 2): texts that share a band, each linked to the next that does, so that a large group costs no more."""
        chosen, found = np.zeros(len(self.words), bool), []
        chosen[among] = True
        for every, keys in self._bands:
            texts, same = every[chosen[every]], np.flatnonzero(np.diff(keys[chosen[every]]) == 0)
            found.append(np.column_stack([texts[same], texts[same + 1]]))
        pairs = np.concatenate(found)
        agreeing = (self._signatures[pairs[:, 0]] == self._signatures[pairs[:, 1]]).sum(axis=1)
        return np.unique(pairs[agreeing >= FEWEST_AGREEING], axis=0)

    def _are_alike(self, links: NDArray[np.integer]) -> NDArray[np.bool_]:
        asked = [(one, other) for one, other in links.tolist()]
        new = [link for link in asked if link not in self._compared]
        linked = self._texts.take(np.ravel(new).astype(np.intp))
        for first in range(0, len(new), TEXTS_AT_ONCE):
            part = new[first : first + TEXTS_AT_ONCE]
            pairs, offsets, _ = word_pairs(linked[2 * first : 2 * (first + len(part))].tolist())
            sets = [set(pairs[start:stop].tolist()) for start, stop in pairwise(offsets)]
            for link, one, other in zip(part, sets[::2], sets[1::2], strict=True):
                self._compared[link] = len(one & other) >= ALIKE * len(one | other)
        return np.array([self._compared[link] for link in asked], bool)


def word_pairs(texts: Sequence[str]) -> tuple[NDArray[np.uint32], NDArray[np.intp], NDArray[np.float64]]:
    """Hashes of each word with the one before it (n_words,), each text's offset in them (n + 1,), and its words (n,).

    A word's hash is the sum of its letters' values, so no word is ever cut out as a string.
    """
    codes = np.frombuffer(" ".join(["", *texts]).encode("utf-32-le", "replace"), np.uint32)
    values = _letter_values().take(codes, mode="clip")
    letter, unspaced = values > 0, (codes >= UNSPACED[0]) & (codes <= UNSPACED[1])
    starts = 1 + np.flatnonzero(letter[1:] & (~letter[:-1] | unspaced[1:] | unspaced[:-1]))
    offsets = np.searchsorted(starts, np.cumsum([1, *(len(text) + 1 for text in texts)]))
    words = np.add.reduceat(values, starts, dtype=np.uint32)
    before = np.roll(words, 1)
    before[offsets[offsets < len(words)]] = 0
    pairs: NDArray[np.uint32] = before * np.uint32(0x9E3779B1) + words
    halves = np.append(0, np.cumsum(unspaced[starts]))
    pairs ^= pairs >> 15
    return pairs, offsets, np.diff(offsets) - np.diff(halves[offsets]) / 2


@cache
def _letter_values() -> NDArray[np.uint32]:
    """A fixed random value for each letter and digit, the same in both cases; 0 for any other character."""
    random = np.random.default_rng(0).integers(1, 2**32, 0x10000, np.uint32)
    folded = [ord(character.lower()[0]) if character.isalnum() else 0 for character in map(chr, range(len(random)))]
    random[0] = 0
    return random[folded]


def _signatures(pairs: NDArray[np.uint32], offsets: NDArray[np.intp]) -> NDArray[np.uint32]:
    """Each text's least hash under each of several shuffles: (n_texts, BANDS * HASHES_PER_BAND)."""
    shuffles = np.random.default_rng(0).integers(0, 2**32, BANDS * HASHES_PER_BAND, np.uint32) | 1
    signatures = np.zeros((len(offsets) - 1, len(shuffles)), np.uint32)
    worded = np.flatnonzero(np.diff(offsets))
    signatures[worded] = np.column_stack([np.minimum.reduceat(pairs * odd, offsets[worded]) for odd in shuffles])
    return signatures


def _shared_bands(
    signatures: NDArray[np.uint32], texts: NDArray[np.intp]
) -> list[tuple[NDArray[np.intp], NDArray[np.uint64]]]:
    """For each band, those of the texts that share it with another, and their keys, in the order of the keys."""
    found = []
    for band in np.split(signatures[texts], BANDS, axis=1):
        keys = band.astype(np.uint64) @ (np.uint64(1_000_003) ** np.arange(HASHES_PER_BAND, dtype=np.uint64))
        ordered = np.sort(keys)
        shared = np.flatnonzero(pd.Index(keys).isin(ordered[1:][np.diff(ordered) == 0]))
        shared = shared[np.argsort(keys[shared], kind="stable")]
        found.append((texts[shared], keys[shared]))
    return found

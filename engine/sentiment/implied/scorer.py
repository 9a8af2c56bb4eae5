"""A linear model over words and word pairs, learned from the stars of public reviews. See MODEL_CARD.md."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.sentiment.lexicon import Reading
from engine.sentiment.modifiers import modifiers_of

SHIPPED = Path(__file__).with_name("weights.npz")


@dataclass(frozen=True, eq=False)
class ImpliedScorer:
    words: list[str]
    keys: NDArray[np.int64]  # (n_features,), as made by `feature_keys`
    weights: NDArray[np.float32]  # (n_features,)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def _features(self) -> pd.Index:
        return pd.Index(self.keys)

    def evidence(self, reading: Reading, token: NDArray[np.int64], muted: NDArray[np.bool_]) -> NDArray[np.float64]:
        """The log-odds that each of these tokens adds. `muted` (n_tokens,) marks tokens that must say nothing."""
        numbers = np.where(muted, -1, reading.tokens.lookup(self._numbers, -1, np.int64))
        keys = feature_keys(reading, token, numbers, n_words=len(self.words))
        weights = np.append(self.weights, 0.0)[self._features.get_indexer(keys.ravel())]
        return weights.reshape(keys.shape).sum(axis=0)

    def save(self, path: Path) -> None:
        words = np.frombuffer("\n".join(self.words).encode(), np.uint8)
        with path.open("wb") as file:
            np.savez_compressed(file, words=words, keys=self.keys, weights=self.weights.astype(np.float16))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            words = stored["words"].tobytes().decode().split("\n")
            return cls(words, stored["keys"], stored["weights"].astype(np.float32))


@cache
def shipped_scorer() -> ImpliedScorer:
    return ImpliedScorer.load(SHIPPED)


def feature_keys(
    reading: Reading, token: NDArray[np.int64], numbers: NDArray[np.int64], *, n_words: int
) -> NDArray[np.int64]:
    """(2, len(token)): a key for each word, plain or negated, and one for the pair that it ends; -1 for none.

    `numbers` (n_tokens,) numbers the known words from 0 to `n_words`, and is -1 for the others.
    """
    word = numbers[token]
    negated = modifiers_of(reading, token, np.searchsorted(reading.terms.first, token)).negations % 2
    previous = np.where(reading.tokens.breaks[token] > 0, -1, numbers[token - 1])
    single = np.where(word < 0, -1, negated * n_words + word)
    pair = np.where((word < 0) | (previous < 0), -1, (previous + 2) * n_words + word)
    return np.stack([single, pair])


def length_scale(n_tokens: NDArray[np.integer]) -> NDArray[np.float64]:
    """What summed evidence is multiplied by: beyond ten tokens, it grows only as the root of the length."""
    return 1 / np.sqrt(np.maximum(n_tokens / 10, 1))

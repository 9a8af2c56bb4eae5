"""Labelling topics: three ways to rank their words, and joining their names."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

FREX_WEIGHT = 0.5  # on exclusivity; the rest is on frequency
LISTED_WORDS = 30


def frex(topic_word: np.ndarray, weight: float = FREX_WEIGHT) -> np.ndarray:
    """(K, V): the harmonic mean of a word's frequency rank and exclusivity rank within each topic."""
    exclusivity = topic_word / topic_word.sum(axis=0)
    return 1 / (weight / _rank(exclusivity) + (1 - weight) / _rank(topic_word))


def lift(topic_word: np.ndarray, word_counts: np.ndarray) -> np.ndarray:
    """(K, V): a word's probability in a topic over its frequency in all the text."""
    return topic_word * word_counts.sum() / np.maximum(word_counts, 1)


def top_words(scores: np.ndarray, count: int) -> np.ndarray:
    """(K, count): each topic's best words, best first."""
    return np.argsort(-scores, axis=1, kind="stable")[:, :count]


def word_table(topic_word: np.ndarray, terms: Sequence[str], word_counts: Sequence[float]) -> pd.DataFrame:
    """`topic` (from 1), `word`, `probability`, `frex` and `lift`, for the words that lead by any of the three."""
    scores = {"probability": topic_word, "frex": frex(topic_word), "lift": lift(topic_word, np.array(word_counts))}
    listed = np.zeros(topic_word.shape, bool)
    for table in scores.values():
        np.put_along_axis(listed, top_words(table, LISTED_WORDS), True, axis=1)
    topics, columns = np.nonzero(listed)
    words = pd.DataFrame({"topic": topics + 1, "word": np.array(terms)[columns]})
    words = words.assign(**{name: table[listed] for name, table in scores.items()})
    return words.sort_values(["topic", "probability"], ascending=[True, False], ignore_index=True)


def joined(names: list[str]) -> str:
    """Several names as one: "Long waits and noise"."""
    first, *others = dict.fromkeys(names)
    parts = [first, *(name[0].lower() + name[1:] if name[1:].islower() else name for name in others)]
    if len(parts) == 1 or any(" and " in part for part in parts):
        return ", ".join(parts)
    return f"{', '.join(parts[:-1])} and {parts[-1]}"


def _rank(table: np.ndarray) -> np.ndarray:
    return (table.argsort(axis=1, kind="stable").argsort(axis=1) + 1) / table.shape[1]

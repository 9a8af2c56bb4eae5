"""Reading cleaned tokens as terms: single words, phrases ("happy hour") and negations ("not fresh")."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.text.lang import Language
from engine.text.phrases import PhraseMatcher
from engine.text.tokens import Tokens

MAX_FILLERS = 3
MIN_PHRASE_USES = 15
MIN_PHRASE_STRENGTH = 0.5  # normalised pointwise mutual information: 0 for chance, 1 for words never apart


class Terms(NamedTuple):
    """Occurrence i is `spellings[ids[i]]`, at the tokens `first[i]:stop[i]`."""

    spellings: list[str]
    ids: NDArray[np.int64]
    first: NDArray[np.int64]
    stop: NDArray[np.int64]


def read_terms(tokens: Tokens, phrases: Sequence[str], rules: Language) -> Terms:
    """Join the tokens of each phrase, then each negation with what it negates."""
    units = tokens.ids.astype(np.int64)
    matches = PhraseMatcher([phrase.split() for phrase in phrases]).find(tokens)
    units[matches.first] = len(tokens.vocabulary) + matches.phrase
    inside = np.zeros(len(tokens) + 1, np.int8)
    inside[matches.first + 1] += 1
    inside[matches.stop] -= 1
    kept = np.flatnonzero(np.cumsum(inside[:-1]) == 0)
    units, clause, names = units[kept], tokens.clause_index[kept], [*tokens.vocabulary, *phrases]

    prefixes = _prefixes(rules)
    prefix = np.array([prefixes.index(rules.negations.get(name, "")) for name in names], np.int64)[units]
    is_filler = np.array([name in rules.fillers for name in names], bool)[units]
    negations = np.flatnonzero(prefix[:-1])
    negated = negations + 1
    for _ in range(MAX_FILLERS):
        negated += is_filler[negated] & (negated < len(units) - 1)
    reached = clause[negations] == clause[negated]
    keys = units * len(prefixes)
    keys[negated[reached]] += prefix[negations[reached]]

    first = kept.copy()
    first[negated[reached]] = kept[negations[reached]]

    used = np.bincount(keys) > 0
    spellings = [prefixes[key % len(prefixes)] + names[key // len(prefixes)] for key in np.flatnonzero(used).tolist()]
    return Terms(spellings, (np.cumsum(used) - 1)[keys], first, np.append(kept, len(tokens))[1:])


def split_negation(term: str, rules: Language) -> tuple[str, str]:
    """A term's negating prefix, if any, and the rest."""
    prefix = next((prefix for prefix in _prefixes(rules)[1:] if term.startswith(prefix) and term != prefix), "")
    return prefix, term.removeprefix(prefix)


def _prefixes(rules: Language) -> list[str]:
    return ["", *dict.fromkeys(rules.negations.values())]


def common_pairs(tokens: Tokens, usable: Callable[[str], bool]) -> list[str]:
    """Pairs of usable words that follow each other far more often than chance would have it."""
    size = len(tokens.vocabulary)
    allowed = np.array([usable(word) for word in tokens.vocabulary], bool)[tokens.ids]
    first = np.flatnonzero(allowed[:-1] & allowed[1:] & (tokens.breaks[1:] == 0))
    pairs, uses = np.unique(tokens.ids[first].astype(np.int64) * size + tokens.ids[first + 1], return_counts=True)
    left, right = np.divmod(pairs[uses >= MIN_PHRASE_USES], size)
    together = uses[uses >= MIN_PHRASE_USES] / len(tokens)
    alone = np.bincount(tokens.ids) / len(tokens)
    strong = np.log(together / alone[left] / alone[right]) >= -MIN_PHRASE_STRENGTH * np.log(together)
    words = tokens.vocabulary
    return [f"{words[a]} {words[b]}" for a, b in zip(left[strong], right[strong], strict=True) if a != b]

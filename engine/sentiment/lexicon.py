"""The listed words with the analyst's corrections, and where they stand in a text."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.errors import UserError
from engine.sentiment.terms import TermFinder, Terms, covered
from engine.sentiment.word_lists import STRENGTHS, base_entries, opinion
from engine.text.cleaning import is_content
from engine.text.tokens import Tokens

STRONGEST = max(STRENGTHS.values())

_is_content = lru_cache(50_000)(is_content)  # most of a batch's words were in the last one


@dataclass(frozen=True, eq=False)
class Reading:
    """The listed terms in some tokens. `role` and `weight` have an item per term."""

    tokens: Tokens
    terms: Terms
    role: NDArray[np.int8]
    weight: NDArray[np.float64]
    corrected: NDArray[np.bool_]

    @cached_property
    def clause(self) -> NDArray[np.int32]:
        """Each term's clause."""
        return self.tokens.clause_index[self.terms.first]

    def tokens_in(self, chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """(n_tokens,): the tokens of the chosen terms."""
        return covered(self.terms.first[chosen], self.terms.stop[chosen], len(self.tokens))

    @cached_property
    def unlisted_content(self) -> NDArray[np.bool_]:
        """(n_tokens,): the words, other than stop words and numbers, of which no list says anything."""
        content = np.array([*map(_is_content, self.tokens.vocabulary)], bool)[self.tokens.ids]
        return content & ~covered(self.terms.first, self.terms.stop, len(self.tokens))


class Lexicon:
    """The shipped lists, in which `corrections` (phrase -> weight from -2 to 2; 0 for neutral) come first."""

    def __init__(self, corrections: Mapping[str, float]) -> None:
        corrected = dict(checked_correction(phrase, weight) for phrase, weight in corrections.items())
        entries = {phrase: opinion(weight) for phrase, weight in corrected.items()}
        entries |= {phrase: entry for phrase, entry in base_entries().items() if phrase not in corrected}
        self.phrases = list(entries)
        self._n_corrected = len(corrected)
        self._roles = np.array([entry.role for entry in entries.values()], np.int8)
        self._weights = np.array([entry.weight for entry in entries.values()])
        self._finder = TermFinder(self.phrases)

    def read(self, tokens: Tokens) -> Reading:
        terms = self._finder.find(tokens)
        phrase = terms.phrase
        return Reading(tokens, terms, self._roles[phrase], self._weights[phrase], phrase < self._n_corrected)


def lexicon_with(corrections: Mapping[str, float] | None = None) -> Lexicon:
    """A lexicon, built once per process for the same corrections."""
    return _built(tuple((corrections or {}).items()))


@lru_cache(maxsize=4)
def _built(corrections: tuple[tuple[str, float], ...]) -> Lexicon:
    return Lexicon(dict(corrections))


def tidy_phrase(phrase: str) -> str:
    """A typed word or phrase as the lists spell it."""
    return " ".join(phrase.lower().replace("’", "'").split())


def checked_correction(phrase: str, weight: float) -> tuple[str, float]:
    """A correction in the form in which it is stored."""
    if not tidy_phrase(phrase):
        raise UserError("A correction needs a word or phrase.")
    if not -STRONGEST <= weight <= STRONGEST:
        raise UserError(f"A word's weight lies between {-STRONGEST:g} and {STRONGEST:g}, not at {weight:g}.")
    return tidy_phrase(phrase), float(weight)

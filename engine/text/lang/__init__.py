"""What is known of each language: a folder of word lists, named by its ISO 639-1 code.

`words.toml` holds the fields of `Language`; a list is a string of words. Any field may be left out, and a language
without a folder still has the stop words of the stopwordsiso library. `engine.food` reads `food.toml` or `food/`,
and `engine.sentiment` reads `sentiment.toml`.
"""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import snowballstemmer
import stopwordsiso
from pydantic import BaseModel, BeforeValidator

from engine.resources import read_toml

FOLDER = Path(__file__).parent
LISTED_LANGUAGES = ("en", "zh")  # with full lists of dishes, opinion words and the cues of topics

Words = Annotated[frozenset[str], BeforeValidator(lambda words: words.split() if isinstance(words, str) else words)]

_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")
_DOUBLED_END = re.compile(r"([a-z])\1$")
_LATIN_ACCENT = re.compile("(?<=[a-zA-Z])[\u0300-\u036f]+")
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "ß": "ss"})


class Language(BaseModel, frozen=True, extra="forbid"):
    code: str
    stop_words: Words = frozenset()  # they say nothing about any subject
    content: Words = frozenset()  # in the library's stop words, but telling in a review: "lange"
    vague: Words = frozenset()  # they fit every review of a restaurant, and so tell no two topics apart
    negations: dict[str, str] = {}  # each one, and what it puts before a topic's term
    fillers: Words = frozenset()  # may stand between a negation and what it negates: "not very fresh"
    clitics: dict[str, str] = {}
    respellings: dict[str, str] = {}
    elisions: Words = frozenset()  # joined to the next word by an apostrophe: "l'eau"
    particles: Words = frozenset()  # joined to the end of a noun: "sambalnya"
    endings: Words = frozenset()  # of verbs, where there is no stemmer
    whole_words: Words = frozenset()  # a word that ends in one of these keeps its ending: "pâté" is not "pâtes"
    stemmer: str | None = None  # a Snowball algorithm
    head_first: bool = False  # "tarte au citron" is a tart, where "lemon tart" has its head last
    compounds: bool = False  # a word may end in its head: "Apfelkuchen"
    capitalises_nouns: bool = False
    unspaced: bool = False  # the tokeniser does not find its words

    def plain(self, word: str) -> str:
        """A lower-case word without what is joined to it."""
        before, apostrophe, rest = word.partition("'")
        word = _DRAWN_OUT.sub(r"\1\1", rest if apostrophe and rest and before in self.elisions else word)
        return self._without(self._without(word, self.particles), self.particles)

    def stem(self, word: str) -> str:
        """What the forms of a word share, whatever their number, accents and particles."""
        word = self.plain(word).translate(_LIGATURES)
        if word in self.whole_words:
            return word
        word = self._without(_DOUBLED_END.sub(r"\1", word), self.endings | self.particles)
        return without_accents(self._stemmer.stemWord(word) if self._stemmer else word)

    def is_stop_word(self, word: str) -> bool:
        if self.code in LISTED_LANGUAGES:
            return word in self.stop_words
        forms = (word, self.plain(word), _DOUBLED_END.sub(r"\1", self.plain(word)), self._without(word, self.endings))
        return not self.stop_words.isdisjoint(forms)

    def _without(self, word: str, suffixes: frozenset[str]) -> str:
        if not suffixes or word.endswith(tuple(self.whole_words)):
            return word
        shortest = 2 if word.isascii() else 1
        return next((word[:cut] for cut in range(shortest, len(word)) if word[cut:] in suffixes), word)

    @property
    def _stemmer(self) -> Any:
        """A new one each time: a stemmer holds the word that it works on, and pages run in threads."""
        return self.stemmer and snowballstemmer.stemmer(self.stemmer)


@cache
def language(code: str) -> Language:
    known = Language(code=code, **word_lists(code, "words"))
    if code in LISTED_LANGUAGES:
        return known
    return known.model_copy(update={"stop_words": (known.stop_words | stopwordsiso.stopwords(code)) - known.content})


def word_lists(code: str, name: str) -> dict[str, Any]:
    """A language's file of this name; empty if there is none."""
    path = FOLDER / code / f"{name}.toml"
    return read_toml(path) if code.isalpha() and path.is_file() else {}


def without_accents(word: str) -> str:
    """Only Latin letters lose theirs: in other scripts a mark makes another letter."""
    return unicodedata.normalize("NFC", _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", word)))

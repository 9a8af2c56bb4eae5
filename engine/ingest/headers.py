"""What a column's name means: "responseFromOwnerText" is {response, reply, text}."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from engine.resources import read_toml

_MEANINGS = {
    word: meaning for meaning, words in read_toml(Path(__file__).with_name("synonyms.toml")).items() for word in words
}
_CHINESE_WORDS = sorted((word for word in _MEANINGS if not word.isascii()), key=len, reverse=True)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile("|".join([*_CHINESE_WORDS, r"[^\W\d_一-鿿]+", "[一-鿿]"]))
_ENDINGS = ("s", "es", "n", "en")
_LONGEST_NAME = 200
_LONGEST_COMPOUND = 32


@dataclass(frozen=True)
class Header:
    """The `meanings` of a name's words, how many of its words are `unknown`, and whether it is a survey `question`."""

    meanings: frozenset[str]
    unknown: int
    question: bool = False

    @property
    def understood(self) -> bool:
        return bool(self.meanings) and not self.unknown


@lru_cache(maxsize=10_000)
def read_header(name: str) -> Header:
    name = re.sub(r":(?:token|float)(?:_seq)?$", "", name[:_LONGEST_NAME])  # RecBole's type suffixes
    letters = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    found = [_meanings_of(word) for word in _WORD.findall(_CAMEL_HUMP.sub(" ", letters).casefold())]
    question = "?" in letters or len(name.split()) >= 6
    return Header(frozenset().union(*found) - {"filler"}, sum(not meanings for meanings in found), question)


def _meanings_of(word: str) -> frozenset[str]:
    """The meaning of a word or its singular, or those of the words it is made of; empty if it is unknown."""
    if meaning := _look_up(word):
        return frozenset([meaning])
    if len(word) <= _LONGEST_COMPOUND:
        for cut in range(len(word) - 2, 2, -1):
            head, tail = _look_up(word[:cut]), word[cut:]
            if head and (len(tail) > 2 or tail in ("id", "at")) and (rest := _meanings_of(tail)):
                return rest | {head}
    return frozenset()


def _look_up(word: str) -> str | None:
    singulars = [word.removesuffix(ending) for ending in _ENDINGS if len(word) - len(ending) >= 3]
    return next((_MEANINGS[form] for form in [word, *singulars] if form in _MEANINGS), None)

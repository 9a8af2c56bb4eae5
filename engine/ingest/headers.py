"""What a column's name means: "responseFromOwnerText" is {response, reply, text}."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from engine.ingest.values.strings import unaccented
from engine.resources import read_toml

_MEANINGS = {
    unaccented(word): meaning
    for meaning, words in read_toml(Path(__file__).with_name("synonyms.toml")).items()
    for word in words
}
_UNSPACED = "ぁ-ヿ一-鿿가-힣"  # scripts in which the words of a name run together
_UNSPACED_WORDS = sorted((word for word in _MEANINGS if re.match(f"[{_UNSPACED}]", word)), key=len, reverse=True)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile("|".join([*_UNSPACED_WORDS, rf"[^\W\d_{_UNSPACED}]+", f"[{_UNSPACED}]"]))
_ENDINGS = ("s", "es", "n", "en", "а", "ы", "и", "ов")
_LONGEST_NAME = 200
_LONGEST_COMPOUND = 32


@dataclass(frozen=True)
class Header:
    """The `meanings` of a name's words, how many of its words are `unknown`, and whether it is a survey `question`.

    `subject` has the meanings of the first word that is no filler: "Which of our restaurants...?" is about a venue.
    """

    meanings: frozenset[str]
    unknown: int
    question: bool = False
    subject: frozenset[str] = frozenset()

    @property
    def understood(self) -> bool:
        return bool(self.meanings - {"data", "original"}) and not self.unknown


@lru_cache(maxsize=10_000)
def read_header(name: str) -> Header:
    name = re.sub(r":(?:token|float)(?:_seq)?$", "", name[:_LONGEST_NAME])  # RecBole's type suffixes
    letters = unaccented(name)
    words = _WORD.findall(_CAMEL_HUMP.sub(" ", letters).casefold().replace("ı", "i"))
    found = [meanings for meanings in map(_meanings_of, words) if meanings != {"filler"}]
    if words[-1:] == ["en"] and found[0] & {"text", "review"}:  # "review_en", but not "publicado en"
        found[-1] = frozenset(["translated"])
    question = "?" in letters or len(name.split()) >= 6 or words[:1] == ["how"]
    unknown = sum(not meanings for meanings in found)
    return Header(frozenset().union(*found) - {"filler"}, unknown, question, next(iter(found), frozenset()))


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

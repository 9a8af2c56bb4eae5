"""The shipped word lists: our own in engine/text/lang/, over VADER's general English list."""

import re
from enum import IntEnum
from functools import cache
from importlib.resources import files
from itertools import product
from math import prod
from typing import Any, NamedTuple

from engine.errors import UserError
from engine.text.lang import LISTED_LANGUAGES, word_lists

STRENGTHS = {
    "strong_praise": 2.0,
    "praise": 1.0,
    "mild_praise": 0.5,
    "neutral": 0.0,
    "mild_complaint": -0.5,
    "complaint": -1.0,
    "strong_complaint": -2.0,
}
# VADER rates words from -4 to 4 as used on social media. Its faint ones say little about a restaurant.
_VADER_FAINT, _VADER_PLAIN = 1.5, 2.0
_ENTRY = re.compile(r"(?:[^{}|]|\{[^{}]*\})*")
_MOST_PHRASES = 5_000


class Role(IntEnum):
    """What a listed word does. The modifiers are described in en/sentiment.toml."""

    NEUTRAL = 0
    OPINION = 1
    DEGREE = 2
    NEGATION = 3
    HYPOTHETICAL = 4
    CONTRAST = 5
    CONCESSION = 6
    JOINT = 7
    ALTERNATIVE = 8


class Entry(NamedTuple):
    role: Role
    weight: float = 0.0  # an opinion's signed strength, or a degree word's multiplier


def opinion(weight: float) -> Entry:
    return Entry(Role.OPINION if weight else Role.NEUTRAL, weight)


def expand(entries: str) -> list[str]:
    """The phrases in a list such as "tast{y|ier}, on point", in order."""
    phrases: list[str] = []
    for entry in re.split("[,，、\n]", entries):
        if not _ENTRY.fullmatch(entry):
            raise UserError(f"“{entry.strip()}” cannot be read. Write choices in braces, as in park{{ing|ed}}.")
        choices = [piece.split("|") for piece in re.split("[{}]", entry)]
        if len(phrases) + prod(map(len, choices)) > _MOST_PHRASES:
            raise UserError(f"A list may stand for {_MOST_PHRASES:,} phrases at most. Use fewer choices in braces.")
        phrases += [" ".join("".join(pieces).split()) for pieces in product(*choices)]
    return [phrase for phrase in dict.fromkeys(phrases) if phrase]


@cache
def base_entries() -> dict[str, Entry]:
    """Every listed word and phrase, of both languages."""
    entries = _vader_entries()
    for lists in _languages():
        for name, weight in STRENGTHS.items():
            entries |= dict.fromkeys(expand(lists["opinions"][name]), opinion(weight))
        for name, listed in lists["modifiers"].items():
            entries |= dict.fromkeys(expand(listed), Entry(Role[name.upper()]))
        for multiplier, listed in lists["degrees"].items():
            entries |= dict.fromkeys(expand(listed), Entry(Role.DEGREE, float(multiplier)))
    return entries


@cache
def seeds() -> list[tuple[list[str], list[str]]]:
    """The positive and the negative seed words of each language."""
    return [(expand(lists["seeds"]["positive"]), expand(lists["seeds"]["negative"])) for lists in _languages()]


@cache
def grammar_words(name: str) -> list[str]:
    """A list under [grammar], of both languages."""
    return [word for lists in _languages() for word in expand(lists.get("grammar", {}).get(name, ""))]


@cache
def _languages() -> list[dict[str, Any]]:
    return [word_lists(code, "sentiment") for code in LISTED_LANGUAGES]


def _vader_entries() -> dict[str, Entry]:
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text(encoding="utf-8").splitlines()
    valences = {word: float(valence) for word, valence, *_ in (line.split("\t") for line in lines)}
    return {
        word: opinion((1.0 if abs(valence) >= _VADER_PLAIN else 0.5) * (1 if valence > 0 else -1))
        for word, valence in valences.items()
        if word.isalpha() and len(word) > 2 and abs(valence) >= _VADER_FAINT
    }

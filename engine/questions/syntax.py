"""What is typed into the box: words, "quoted phrases", OR between alternatives, and -minus."""

import re
import unicodedata
from typing import NamedTuple

from engine.errors import UserError

MOST_CHARACTERS = 3000
MOST_BY_MEANING = 8  # alternatives, since each goes through every sentence

_QUOTES = '"“”„«»「」『』＂'
_PART = re.compile(rf"([-−–]?)(?:[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]?|([^\s{_QUOTES}]+))")
_PUNCTUATION = " .,;:!?¿¡()[]{}*…'‘’`´-−–—。、，！？"


class Alternative(NamedTuple):
    words: tuple[str, ...]  # outside quotes, so their meaning will do
    phrases: tuple[str, ...]  # must be there as typed

    @property
    def text(self) -> str:
        return " ".join(self.words)


class Question(NamedTuple):
    """A review answers it if it meets any alternative, and holds nothing that is excluded."""

    alternatives: tuple[Alternative, ...]
    excluded: tuple[str, ...]


def parse(typed: str) -> Question:
    """An open quote closes at the end. Marks that stand alone, and an OR with nothing beside it, are passed over."""
    if len(typed) > MOST_CHARACTERS:
        raise UserError(f"A question can have {MOST_CHARACTERS:,} characters at most.")
    groups: list[tuple[list[str], list[str]]] = [([], [])]
    excluded: list[str] = []
    printable = "".join(each if each.isprintable() else " " for each in unicodedata.normalize("NFC", typed))
    for minus, quoted, bare in _PART.findall(printable):
        term = " ".join((quoted or bare).strip(_PUNCTUATION).split())
        if bare == "OR" and not minus:
            groups.append(([], []))
        elif term:
            (excluded if minus else groups[-1][bool(quoted)]).append(term)
    alternatives = dict.fromkeys(
        Alternative(tuple(words), tuple(phrases)) for words, phrases in groups if words or phrases
    )
    if sum(bool(each.words) for each in alternatives) > MOST_BY_MEANING:
        raise UserError(f"Join at most {MOST_BY_MEANING} questions with OR, or put some of them in quotes.")
    return Question(tuple(alternatives), tuple(excluded))

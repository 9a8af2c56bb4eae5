"""The people, places and things that sentences name: "the door staff", "la terrasse"."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import mean, mode
from typing import NamedTuple

import pandas as pd

from engine.resources import read_toml
from engine.text.lang import language

_TOKEN = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*|[^\s'’]")
_DRIVE_THRU = re.compile(r"drive[ -]?thr(?:u|ough)")
_PLURAL = re.compile(r"(?<=\w\w\w)s\b")
_LISTS = read_toml(Path(__file__).with_name("things.toml"))
_AFTER_AN_ARTICLE = 0.4  # of a word's uses, from which it is a thing
_FOLLOWED = 0.6


class Named(NamedTuple):
    name: str
    rows: tuple[int, ...]  # the reviews that name it


class _Use(NamedTuple):
    sentence: int
    row: int
    word: str
    after_article: bool
    follows: str


def things_in(sentences: pd.DataFrame, *, fewest: int, without: frozenset[str] = frozenset()) -> dict[str, pd.Index]:
    """What `fewest` reviews name, the commonest first, with the index of the sentences that do.

    `sentences` have `row`, `words` and `language`. A thing is a word that often follows an article, so a language
    without articles has none. It takes the next word along if that mostly follows it.
    """
    uses: dict[str, list[_Use]] = defaultdict(list)
    for index, row, words, code in sentences[["row", "words", "language"]].itertuples():
        if code in _LISTS:
            tokens, articles, dull = (
                _TOKEN.findall(_DRIVE_THRU.sub("drive-thru", words.lower())),
                _listed(code, "articles"),
                _dull(code),
            )
            for before, word, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
                if len(word) > 2 and word not in dull and word not in without and word not in _listed(code, "general"):
                    follows = "" if len(after) < 3 or after in dull or after in without else after
                    uses[singular(word)].append(_Use(index, row, word, before in articles, follows))
    found = {}
    for own in sorted((own for own in uses.values() if _reviews(own) >= fewest), key=_reviews, reverse=True):
        name, follows = mode(use.word for use in own), mode(use.follows for use in own)
        if mean(use.after_article for use in own) >= _AFTER_AN_ARTICLE:
            pair = [use for use in own if use.follows == follows]
            if follows and _reviews(pair) >= max(fewest, _FOLLOWED * _reviews(own)):
                name, own = f"{name} {follows}", pair
            found[name] = pd.Index([use.sentence for use in own]).unique()
    taken_along = {word for name in found for word in name.split()[1:]}
    # Beside "water glasses", "glasses stayed" is no thing.
    return {name: index for name, index in found.items() if name.rpartition(" ")[0] not in taken_along}


def rows_of(sentences: pd.DataFrame) -> tuple[int, ...]:
    return tuple(sorted(set(sentences["row"].tolist())))


def covered_by_points() -> frozenset[str]:
    """The things of which a complaint says no more than "Disappointing service" or "Disappointing food" does."""
    return frozenset(word for code in _LISTS for word in _listed(code, "covered"))


def singular(words: str) -> str:
    return _PLURAL.sub("", words.lower())


@cache
def _listed(code: str, name: str) -> frozenset[str]:
    return frozenset(_LISTS[code].get(name, "").split())


@cache
def _dull(code: str) -> frozenset[str]:
    return language(code).stop_words | language(code).vague


def _reviews(uses: list[_Use]) -> int:
    return len({use.row for use in uses})

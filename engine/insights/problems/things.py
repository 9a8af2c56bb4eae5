"""The people, places and things that sentences name: "the door staff", "la terrasse"."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from engine.resources import read_toml
from engine.text.lang import language

_TOKEN = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*|[^\s'’]")
_PLURAL = re.compile(r"(?<=\w\w\w)s\b")
_LISTS = read_toml(Path(__file__).with_name("things.toml"))
_AFTER_AN_ARTICLE = 0.4  # of a word's uses, from which it is a thing


class Named(NamedTuple):
    name: str
    rows: tuple[int, ...]  # the reviews that name it


def things_in(sentences: pd.DataFrame, *, fewest: int, without: frozenset[str] = frozenset()) -> list[Named]:
    """What `fewest` reviews name, the commonest first. `sentences` have `row`, `words` and `language`.

    A thing is a word that often follows an article, so a language without articles has none. It takes the next word
    along if that mostly follows it.
    """
    uses = []
    for row, words, code in sentences[["row", "words", "language"]].itertuples(index=False):
        if code in _LISTS:
            tokens, articles = _TOKEN.findall(words.lower()), _listed(code, "articles")
            uses += [
                (row, singular(word), word, before in articles, after if _telling(after, code) else "")
                for before, word, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False)
                if _telling(word, code) and word not in without and word not in _listed(code, "general")
            ]
    table = pd.DataFrame(uses, columns=["row", "key", "word", "after_article", "next"])
    keys = table.groupby("key").agg(reviews=("row", "nunique"), thing=("after_article", "mean"))
    keys = keys[(keys["reviews"] >= fewest) & (keys["thing"] >= _AFTER_AN_ARTICLE)]
    found = []
    for key in keys.sort_values("reviews", ascending=False, kind="stable").index[:10]:
        own = table[table["key"] == key]
        name, following = own["word"].mode().iloc[0], own["next"].mode().iloc[0]
        pair = own[own["next"] == following]
        if following and following not in without and pair["row"].nunique() >= max(fewest, 0.6 * own["row"].nunique()):
            name, own = f"{name} {following}", pair
        found.append(Named(name, tuple(sorted(set(own["row"].tolist())))))
    return found


def singular(words: str) -> str:
    return _PLURAL.sub("", words.lower())


@cache
def _listed(code: str, name: str) -> frozenset[str]:
    return frozenset(_LISTS[code][name].split())


def _telling(word: str, code: str) -> bool:
    known = language(code)
    return len(word) > 2 and word not in known.stop_words and word not in known.vague

"""The word lists in words.toml and page_words.toml, and the two ways they are used."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from engine.ingest.values.strings import contains, unaccented
from engine.resources import read_toml

WORDS = read_toml(Path(__file__).with_name("words.toml"))
PAGE_WORDS = read_toml(Path(__file__).with_name("page_words.toml"))


def ranks(groups: list[list[str]]) -> dict[str, int]:
    """Each word's group, counted from 1."""
    return {unaccented(word): rank for rank, group in enumerate(groups, 1) for word in group}


def any_word(words: Iterable[str]) -> str:
    """A pattern that finds any of `words` whole. For `plain` cells; only Latin words need boundaries."""
    longest_first = sorted(map(unaccented, words), key=len, reverse=True)
    return "|".join(rf"\b{re.escape(word)}\b" if word.isascii() else re.escape(word) for word in longest_first)


def without(column: pd.Series, placeholders: Iterable[str] = ()) -> pd.Series:
    """`column` with nulls for the cells that only say "N/A" or the like, or are one of `placeholders`."""
    listed = "|".join(re.escape(word) for word in [*WORDS["blanks"], *placeholders])
    empty = contains(column, f"^(?:(?i:{listed})|{'|'.join(WORDS['exact_blanks'])})$")
    return column.mask(empty) if empty.any() else column

"""Operations on a whole column of strings. Patterns are RE2, which takes linear time on any input."""

import re
import unicodedata
from collections.abc import Callable
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Parsed = TypeVar("Parsed", pd.Series, pd.DataFrame)
_STR = pd.StringDtype("pyarrow", na_value=np.nan)


def from_arrow(array: pa.Array | pa.ChunkedArray, index: pd.Index | None = None) -> pd.Series:
    return pd.Series(pd.arrays.ArrowStringArray(array.cast(pa.large_string()), dtype=_STR), index=index, copy=False)


def to_arrow(column: pd.Series) -> pa.Array | pa.ChunkedArray:
    return pa.array(column, type=pa.large_string())


def contains(column: pd.Series, pattern: str) -> pd.Series:
    """Whether each cell holds a match; False for a null."""
    found = pc.match_substring_regex(to_arrow(column), pattern).fill_null(False)
    return pd.Series(found.to_numpy(zero_copy_only=False), index=column.index)


def is_in(column: pd.Series, others: pd.Series) -> pd.Series:
    """As `column.isin(others)`, which takes seconds for a million others."""
    own, wanted = to_arrow(column), to_arrow(others)
    if len(wanted) > len(own):
        wanted = wanted.filter(pc.is_in(wanted, own))
    return pd.Series(pc.is_in(own, wanted).to_numpy(zero_copy_only=False), index=column.index)


def replace(column: pd.Series, pattern: str, replacement: str) -> pd.Series:
    return from_arrow(pc.replace_substring_regex(to_arrow(column), pattern, replacement), column.index)


def extract(column: pd.Series, pattern: str) -> pd.DataFrame:
    """The named groups of each cell's first match; null where there is none or the group is empty."""
    groups = pc.extract_regex(to_arrow(column), pattern)
    return pd.DataFrame(
        {group.name: trimmed(from_arrow(pc.struct_field(groups, group.name), column.index)) for group in groups.type}
    )


def trimmed(column: pd.Series) -> pd.Series:
    """Cells without surrounding white space; null where nothing is left."""
    array = pc.utf8_trim(to_arrow(column), " \t\r\n\x00\xa0\u3000\ufeff\u200b")
    empty = pc.equal(pc.binary_length(array), 0)
    return from_arrow(pc.if_else(empty, None, array) if pc.any(empty).as_py() else array, column.index)


def plain(column: pd.Series) -> pd.Series:
    """Lower case, without accents, full-width forms or repeated spaces: for comparing, not for showing."""
    decomposed = from_arrow(pc.utf8_lower(pc.utf8_normalize(to_arrow(column), "NFKD")), column.index)
    bare = replace(replace(decomposed, r"[\x{300}-\x{36f}\x{fe0f}]", ""), r"\s+", " ")
    return from_arrow(pc.utf8_normalize(to_arrow(bare), "NFC"), column.index)  # Korean and kana are whole again


def unaccented(word: str) -> str:
    """One word without accents or full-width forms, as `plain` leaves it."""
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word)))


def by_distinct(column: pd.Series, parse: Callable[[pd.Series], Parsed]) -> Parsed:
    """Apply `parse` to each distinct value once, and spread the results over the rows; nulls stay null."""
    codes, distinct = pd.factorize(column)
    return parse(pd.Series(distinct, dtype="str")).reindex(codes).set_axis(column.index)

"""Ratings in any spelling and on any usual scale, as stars out of 5."""

import re

import numpy as np
import pandas as pd

from engine.ingest.values.numbers import DECIMAL, to_floats
from engine.ingest.values.strings import by_distinct, contains, extract, plain, replace
from engine.ingest.values.words import WORDS, ranks

LOWEST_STARS = 0.5
_WORDS = ranks(WORDS["ratings"]["numbers"]) | ranks(WORDS["ratings"]["verdicts"])
_OUT_OF = r"(?:/|of|out of|von|sur|de|sobre|su|van)"
_FRACTION = rf"^\D*(?P<value>{DECIMAL})\D{{0,10}}?{_OUT_OF} ?(?P<scale>5|10|20|100)(?:[.,]0)?(?:[^\d/]\D*)?$"
_CSS_CLASS = r"(?:bubble|stars?|str|rating|rank)[_-]?(?P<tenths>[0-5][05])\b"
_ONE_NUMBER = rf"^(?:\D{{0,30}}[^\da-z-]|\D*(?:star|rated))?(?P<value>{DECIMAL})\D{{0,30}}$"
_STAR_WORD = r"[ _-]?(?:stars?|estrellas?|etoiles?|sterne?|颗?星级?)$|^star[ _]rating[ _]"
_SCALE_IN_NAME = re.compile(rf"(?:\b[01] ?(?:-|–|to|bis|a|à) ?|{_OUT_OF} ?)(5|10|20|100)\b", re.IGNORECASE)


def as_written(column: pd.Series) -> pd.DataFrame:
    """Each cell's `value`, and the `scale` if the cell itself gives one ("4/5", "FOUR", "★★★★")."""
    return by_distinct(column, _read_cells)


def _read_cells(cells: pd.Series) -> pd.DataFrame:
    bare = to_floats(cells)
    if bare.notna().all():
        return pd.DataFrame({"value": bare, "scale": np.nan})
    cells = plain(cells)
    fraction = extract(cells, _FRACTION)
    symbols = cells.str.count("[★⭐🌟*●]") + 0.5 * contains(cells, "1⁄2")
    number = to_floats(extract(cells, _ONE_NUMBER)["value"])
    readings = [
        (to_floats(fraction["value"]), to_floats(fraction["scale"])),
        (to_floats(extract(cells, _CSS_CLASS)["tenths"]) / 10, 5),
        (symbols.where(contains(cells, "^[★⭐🌟*●☆✩○ ]+(1⁄2)?[☆✩○ ]*$")), 5),
        (replace(cells, _STAR_WORD, "").map(_WORDS).astype("float64"), 5),
        (number.where(contains(cells, "%$")), 100),
        (number, np.nan),
    ]
    values, scales = zip(*readings, strict=True)
    fits = [value.notna() for value in values]
    return pd.DataFrame(
        {"value": np.select(fits, values, np.nan), "scale": np.select(fits, scales, np.nan)}, index=cells.index
    )


def scale_is_stated(written: pd.DataFrame, name: str = "") -> bool:
    """Whether the header or the cells say what the ratings are out of."""
    return bool(_SCALE_IN_NAME.search(name)) or 2 * written["scale"].count() > written["value"].count()


def find_scale(written: pd.DataFrame, name: str = "") -> float:
    """The scale of the bare numbers: the one the header gives, else the smallest that holds all but a few slips."""
    if in_name := _SCALE_IN_NAME.search(name):
        return float(in_name[1])
    numbers = written["value"][written["scale"].isna()].dropna()
    if written["scale"].count() > len(numbers):
        return float(written["scale"].mode()[0])
    slips = max(len(numbers) // 10, len(numbers) >= 5)
    in_fives = (numbers % 5 == 0).all()
    for scale in (5, 10, 50) if in_fives else (5, 10, 20):
        if (numbers > scale).sum() <= slips:
            return scale
    return 100


def to_stars(written: pd.DataFrame, scale: float) -> pd.Series:
    """Stars out of 5; NaN off the scale. Zero stars is how sites write "not rated", but 0 out of 10 is a verdict."""
    scales = written["scale"].fillna(scale)
    stars = 5 * written["value"] / scales
    rated = (stars <= 5) & ((stars > 0) | ((stars == 0) & (scales == 10)))
    return stars.clip(lower=LOWEST_STARS).where(rated)


def parse_ratings(column: pd.Series, *, name: str = "", scale: float | None = None) -> tuple[pd.Series, float]:
    """Stars out of 5, and the scale that bare numbers were taken to be on."""
    written = as_written(column)
    scale = scale or find_scale(written, name)
    return to_stars(written, scale), scale

"""Ratings in any spelling and on any usual scale, as stars out of 5."""

import re

import numpy as np
import pandas as pd

from engine.ingest.headers import read_header
from engine.ingest.values.numbers import DECIMAL, to_floats
from engine.ingest.values.strings import by_distinct, contains, extract, plain, replace
from engine.ingest.values.words import WORDS, ranks, without

LOWEST_STARS = 0.5
VERDICT_MEANINGS = frozenset({"liked", "recommend", "verdict"})
_MANY_RATINGS = 30
_WORDS = ranks(WORDS["ratings"]["numbers"]) | ranks(WORDS["ratings"]["verdicts"])
_VERDICTS = {word: 2 * rank - 1 for word, rank in ranks(WORDS["ratings"]["yes_or_no"]).items()}
_OUT_OF = r"(?:/|of|out of|von|sur|de|sobre|su|van|dari|из)"
# Turkish, Japanese and Korean name the scale first: "5 üzerinden 4", "5 つ星のうち 4.0", "별표 5개 중 4개".
_SCALE_FIRST = rf"^\D*(?P<scale>5|10)\D{{0,10}}?(?:uzerinden|のうち|中|중|만점에)\D{{0,6}}(?P<value>{DECIMAL})\D*$"
_FRACTION = rf"^\D*(?P<value>{DECIMAL})\D{{0,10}}?{_OUT_OF} ?(?P<scale>5|10|20|100)(?:[.,]0)?(?:[^\d/]\D*)?$"
_CSS_CLASS = r"(?:bubble|stars?|str|rating|rank)[_-]?(?P<tenths>[0-5][05])\b"
_ONE_NUMBER = rf"^(?:\D{{0,30}}[^\da-z-]|\D*(?:star|rated))?(?P<value>{DECIMAL})\D{{0,30}}$"
_STAR_WORD = (
    r"[ _-]?(?:stars?|estrellas?|etoiles?|sterne?|estrelas?|stell[ae]|sterren|ster|颗?星级?)$|^star[ _]rating[ _]"
)
_SCALE_IN_NAME = re.compile(rf"(?:\b[01] ?(?:-|–|to|bis|a|à) ?|{_OUT_OF} ?)(5|10|20|100)\b", re.IGNORECASE)


def as_written(column: pd.Series) -> pd.DataFrame:
    """Each cell's `value`, and the `scale` if the cell itself gives one ("4/5", "FOUR", "★★★★")."""
    if (verdicts := verdict_words(column)) is not None:
        return pd.DataFrame({"value": verdicts, "scale": 5 + 0 * verdicts})
    return by_distinct(column, _read_cells)


def verdict_words(column: pd.Series) -> pd.Series | None:
    """1, 3 or 5 stars for each cell of a column of "yes" and "no", or the like; None for any other column."""
    if contains(column.head(100), r"\d").any():  # the quick way to rule out most columns
        return None
    words = by_distinct(without(column), lambda distinct: replace(plain(distinct), "[_-]", " "))
    stars = words.map(_VERDICTS).astype("float64")
    return stars if stars.count() == words.count() and stars.isin([1, 5]).any() else None


def _read_cells(cells: pd.Series) -> pd.DataFrame:
    bare = to_floats(cells)
    if bare.notna().all():
        return pd.DataFrame({"value": bare, "scale": np.nan})
    cells = plain(cells)
    fraction = extract(cells, _SCALE_FIRST).fillna(extract(cells, _FRACTION))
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
    if _within_one(numbers, name):
        return 1
    if set(numbers) == {0, 1, 2} and (numbers == 0).mean() > 0.1:
        return 2
    slips = max(len(numbers) // 10, len(numbers) >= 5)
    in_fives = (numbers % 5 == 0).all()
    for scale in (5, 10, 50) if in_fives else (5, 10, 20):
        if (numbers > scale).sum() <= slips:
            return scale
    return 100


def _within_one(numbers: pd.Series, name: str) -> bool:
    """Whether the numbers are verdicts or shares, such as Excel's 80%. Ones alone are stars, unless headed "Liked"."""
    if numbers.empty or not numbers.between(-1, 1).all():
        return False
    return bool(((numbers < 1).any() and (numbers > 0).any()) or read_header(name).meanings & VERDICT_MEANINGS)


def scale_is_doubtful(written: pd.DataFrame, scale: float) -> bool:
    """Whether so many ratings stop at 6 or 7 that the scale is likely to, and not to run to 10."""
    values = written["value"].dropna()
    return scale == 10 and len(values) >= _MANY_RATINGS and values.max() in (6, 7)


def to_stars(written: pd.DataFrame, scale: float) -> pd.Series:
    """Stars out of 5; NaN off the scale. Zero stars is how sites write "not rated", but 0 out of 10 is a verdict."""
    scales = written["scale"].fillna(scale)
    stars = 5 * written["value"] / scales
    if scale <= 2 and (written["value"].dropna() % 1 == 0).all():  # verdicts: the worst is 1 star and the best 5
        worst = -1 if (written["value"] == -1).any() else 0
        verdicts = 1 + 4 * (written["value"] - worst) / (scale - worst)
        stars = stars.mask(written["scale"].isna(), verdicts.where(verdicts >= 1))
    rated = (stars <= 5) & ((stars > 0) | ((stars == 0) & scales.isin([1, 10])))
    return stars.clip(lower=LOWEST_STARS).where(rated)


def parse_ratings(column: pd.Series, *, name: str = "", scale: float | None = None) -> tuple[pd.Series, float]:
    """Stars out of 5, and the scale that bare numbers were taken to be on."""
    written = as_written(column)
    scale = scale or find_scale(written, name)
    return to_stars(written, scale), scale

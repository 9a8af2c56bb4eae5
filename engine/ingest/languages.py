"""Each review's language, from the eldc library."""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from engine.ingest.values.strings import by_distinct, contains
from engine.resources import read_toml

# A word or two ("Yum", "Great tacos") often scores a little higher in some other language. So a text is English
# unless another language fits it well and leads English by a margin, which is wider for short texts.
_SHORT_WORDS = 8
_SHORT_FIT, _SHORT_LEAD, _LONG_LEAD = 0.8, 0.3, 0.15
_FEWEST_LETTERS = 7
_LATIN_LETTER = re.compile("[A-Za-z]")
_WORD = re.compile(r"[^\W\d_]+")
_OPENING_CHARACTERS = 120
_BATCH = 100_000
_NAMES = read_toml(Path(__file__).with_name("language_names.toml"))


def detect_languages(texts: pd.Series) -> pd.Series:
    """ISO 639-1 codes ("und" if unknown); null without text. Emoji alone go with most of the others."""
    present = texts.dropna()
    detect = _detector().detect
    codes = [
        detect(opening)
        for start in range(0, len(present), _BATCH)
        for opening in present.iloc[start : start + _BATCH].str.slice(0, _OPENING_CHARACTERS).tolist()
    ]
    languages = pd.Series(codes, index=present.index, dtype="str")
    doubtful = present[languages != "en"]
    languages[doubtful.index] = by_distinct(doubtful, _look_closer)
    mostly_chinese = (languages == "zh").sum() > (languages == "en").sum()
    return languages.fillna("zh" if mostly_chinese else "en").reindex(texts.index)


def language_name(code: str) -> str:
    return _NAMES.get(code, code)


def _look_closer(texts: pd.Series) -> pd.Series:
    chinese = contains(texts, r"\p{Han}") & ~contains(texts, r"\p{Hiragana}.*\p{Hiragana}|\p{Katakana}{2}|\p{Hangul}")
    languages = texts.where(contains(texts, r"\pL") & ~chinese).map(_language_of, na_action="ignore")
    return languages.astype("str").mask(chinese, "zh")


def _language_of(text: str) -> str:
    found = _detector().detect_details(text)
    if not _LATIN_LETTER.search(unicodedata.normalize("NFKC", text)):
        return found.language
    fit = found.scores.get(found.language, 0)
    lead = fit - found.scores.get("en", 0)
    words = _WORD.findall(text)
    if len(words) >= _SHORT_WORDS:
        return found.language if lead >= _LONG_LEAD else "en"
    too_little = sum(map(len, words)) < _FEWEST_LETTERS or (len(words) == 1 and words[0].isascii())
    return found.language if fit >= _SHORT_FIT and lead >= _SHORT_LEAD and not too_little else "en"


@cache
def _detector() -> Any:
    import eldc

    eldc.init()
    eldc.set_scores(20)
    return eldc

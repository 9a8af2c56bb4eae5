"""Each review's language, from the eldc library and from the languages of the reviews around it."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache, partial
from pathlib import Path
from typing import Any

import pandas as pd

from engine.ingest.values.strings import by_distinct, contains
from engine.resources import read_toml

# A word or two ("Yum", "Enak pol") often scores a little higher in some other language. So a text is in its file's
# language unless another fits it well and leads by a margin, which is wider for short texts.
_SHORT_WORDS = 8
_SHORT_FIT, _SHORT_LEAD, _LONG_LEAD = 0.8, 0.3, 0.15
_FEWEST_LETTERS = 7
# A language with this share of a file's longer texts needs no margin, and a lesser fit.
_COMMON_SHARE, _COMMON_TEXTS, _COMMON_FIT = 0.05, 5, 0.6
_SURVEYED = 1000
_RENAMED = {"ms": "id"}  # the library has one code for Indonesian and Malay
_LATIN_LETTER = re.compile("[A-Za-z]")
_OTHER_SCRIPT = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Cyrillic}\p{Arabic}\p{Greek}\p{Hebrew}\p{Thai}]"
_WORD = re.compile(r"[^\W\d_]+")
_OPENING_CHARACTERS = 120
_BATCH = 100_000
_NAMES = read_toml(Path(__file__).with_name("language_names.toml"))


def detect_languages(texts: pd.Series) -> pd.Series:
    """ISO 639-1 codes ("und" if unknown); null without text. What is too short to tell goes with most of the others."""
    present = texts.dropna()
    detect = _detector().detect
    codes = [
        detect(opening)
        for start in range(0, len(present), _BATCH)
        for opening in present.iloc[start : start + _BATCH].str.slice(0, _OPENING_CHARACTERS).tolist()
    ]
    languages = pd.Series(codes, index=present.index, dtype="str").replace(_RENAMED)
    usual, usual_latin, common = _survey(present.iloc[:: len(present) // _SURVEYED + 1])
    doubtful = present[languages != usual]
    look_closer = partial(_look_closer, usual=usual, usual_latin=usual_latin, common=common)
    languages[doubtful.index] = by_distinct(doubtful, look_closer)
    return languages.fillna(usual).reindex(texts.index)


def language_name(code: str) -> str:
    return _NAMES.get(code, code)


def _survey(texts: pd.Series) -> tuple[str, str, list[str]]:
    """The commonest language, the commonest in Latin letters, and the common ones. In doubt, a text is English."""
    languages = _look_closer(texts, usual="en", usual_latin="en", common=()).replace("und", None)
    longer = languages[texts.str.count(r"\S+") >= _SHORT_WORDS].value_counts()
    common = longer.index[longer >= max(_COMMON_SHARE * longer.sum(), _COMMON_TEXTS)].tolist()
    return _commonest(languages), _commonest(languages[~contains(texts, _OTHER_SCRIPT)]), common


def _commonest(languages: pd.Series) -> str:
    modes = languages.mode().tolist()
    return "en" if "en" in modes or not modes else modes[0]


def _look_closer(texts: pd.Series, *, usual: str, usual_latin: str, common: Collection[str]) -> pd.Series:
    """Null for a text without letters."""
    korean = contains(texts, r"\p{Hangul}")
    han = contains(texts, r"\p{Han}") & ~contains(texts, r"\p{Hiragana}.*\p{Hiragana}|\p{Katakana}{2}") & ~korean
    decide = partial(_language_of, usual=usual, usual_latin=usual_latin, common=common)
    languages = texts.where(contains(texts, r"\pL") & ~han & ~korean).map(decide, na_action="ignore")
    return languages.astype("str").mask(han, "ja" if usual == "ja" else "zh").mask(korean, "ko")


def _language_of(text: str, *, usual: str, usual_latin: str, common: Collection[str]) -> str:
    scores = {_RENAMED.get(code, code): fit for code, fit in _detector().detect_details(text).scores.items()}
    best = max(scores, key=scores.__getitem__, default="und")
    fit = scores.get(best, 0)
    if not _LATIN_LETTER.search(unicodedata.normalize("NFKC", text)):
        close = usual != usual_latin and fit - scores.get(usual, 0) < _LONG_LEAD
        return usual if close else best
    fitting = [code for code in (usual, *common) if scores.get(code, 0) >= _COMMON_FIT]
    expected = max([usual_latin, *fitting], key=lambda code: scores.get(code, 0))
    lead = fit - scores.get(expected, 0)
    words = _WORD.findall(text)
    if len(words) >= _SHORT_WORDS:
        return best if lead >= _LONG_LEAD else expected
    too_little = sum(map(len, words)) < _FEWEST_LETTERS or (len(words) == 1 and words[0].isascii())
    return best if fit >= _SHORT_FIT and lead >= _SHORT_LEAD and not too_little else expected


@cache
def _detector() -> Any:
    import eldc

    eldc.init()
    eldc.set_scores(20)
    return eldc

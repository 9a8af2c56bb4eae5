"""Review text and names without what sites, scrapers and spreadsheets leave in them."""

import html
import re
import unicodedata

import pandas as pd

from engine.ingest.values.strings import by_distinct, contains, replace, trimmed
from engine.ingest.values.words import WORDS, without

_TRANSLATED = "(Translated by Google)"
_TRANSLATED_ELSEWHERE = r"\((?:Traducido por Google|Traducción de Google|Traduit par Google|Übersetzt von Google|(?:由 ?)?Google ?(?:提供)?翻译)\)"  # noqa: E501
_ORIGINAL = re.compile(r"\((?:Original|Avis d'origine|Texte d'origine|原文|原始评论)\)")
_LINE_BREAK = r"\r\n?|(?:\\r)?\\n|_x000D_\n?|<br ?/?>|</p>"
_MARKUP = r"</?(?:a|b|i|u|p|em|strong|span|div)(?: [^<>]{0,500})?>|\x1b\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]"
_ENTITY = r"&(?:[a-zA-Z]{2,8}|#\d{1,7}|#x[0-9a-fA-F]{1,6});"
_READ_MORE = r"(?:\.\.\.|…) ?(?:More|Read more|Más|Plus|Mehr|展开评论|展开全文)$"
_UNTIDY = "|".join(
    [
        re.escape(_TRANSLATED),
        _TRANSLATED_ELSEWHERE,
        _LINE_BREAK,
        _MARKUP,
        _ENTITY,
        _READ_MORE,
        r"[\x{a0}\x{300}-\x{36f}]",
    ]
)


def clean_texts(column: pd.Series) -> pd.Series:
    """Text as the guest wrote it; null where there is none. Few cells need work, so only those are rewritten."""
    return without(_tidied(column), WORDS["no_text"])


def clean_names(column: pd.Series) -> pd.Series:
    """Names and ids on one line, with single spaces. A whole number that a spreadsheet wrote "12.0" is 12 again."""
    return by_distinct(column, _clean_names)


def clean_reviewers(column: pd.Series) -> pd.Series:
    """As `clean_names`, with null for "Anonymous", "A Google user" and the like."""
    return by_distinct(column, lambda names: without(_clean_names(names), WORDS["nobody"]))


def _clean_names(names: pd.Series) -> pd.Series:
    return without(replace(replace(_tidied(names), r"\s\s+|[\t\n]", " "), r"^(\d+)\.0$", r"\1"))


def _tidied(column: pd.Series) -> pd.Series:
    untidy = contains(column, _UNTIDY)
    if not untidy.any():
        return column
    return column.mask(untidy, trimmed(column[untidy].map(_tidy).astype("str")))


def _tidy(text: str) -> str:
    text = re.sub(_MARKUP, "", re.sub(_LINE_BREAK, "\n", text))
    text = re.sub(_ENTITY, lambda entity: html.unescape(entity[0]), text)
    text = unicodedata.normalize("NFC", _one_language(text)).replace("\xa0", " ").strip()
    return re.sub(_READ_MORE, "…", text)


def _one_language(text: str) -> str:
    """Of a review that Google gives twice, keep the translation if that is English, else the original."""
    parts = re.split(f"({re.escape(_TRANSLATED)}|{_TRANSLATED_ELSEWHERE})", text, maxsplit=1)
    if len(parts) == 1:
        return text
    before, marker, after = parts
    translation, *rest = _ORIGINAL.split(after, maxsplit=1)
    original = rest[0] if rest else before
    wanted, other = (translation, original) if marker == _TRANSLATED else (original, translation)
    return wanted.strip() or other

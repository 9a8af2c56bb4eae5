"""Review text and names without what sites, scrapers and spreadsheets leave in them."""

import html
import re
import unicodedata

import pandas as pd

from engine.ingest.values.detail_blocks import HAS_DETAILS, split_details
from engine.ingest.values.strings import by_distinct, contains, replace, trimmed
from engine.ingest.values.words import PAGE_WORDS, WORDS, without

_TRANSLATED = "(Translated by Google)"
_TRANSLATED_ELSEWHERE = r"\((?:Traducido por Google|Traducción de Google|Traduit par Google|Übersetzt von Google|(?:由 ?)?Google ?(?:提供)?翻译)\)"  # noqa: E501
_ORIGINAL = re.compile(r"\((?:Original|Avis d'origine|Texte d'origine|原文|原始评论)\)")
_LINE_BREAK = r"\r\n?|(?:\\r)?\\n|_x000D_\n?|<br ?/?>|</p>"
_MARKUP = r"</?(?:a|b|i|u|p|em|strong|span|div)(?: [^<>]{0,500})?>|\x1b\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]"
_ENTITY = r"&(?:[a-zA-Z]{2,8}|#\d{1,7}|#x[0-9a-fA-F]{1,6});"
_LONG_BUTTON = "|".join(PAGE_WORDS["long_buttons"])
_BUTTON = "|".join([_LONG_BUTTON, *PAGE_WORDS["buttons"]])
_CUT_SHORT = rf"(?:\.\.\.|…)\s*[(\[]?(?:{_BUTTON})[)\]]?$"
_UNSPACED_BUTTON = "|".join(label for label in PAGE_WORDS["long_buttons"] if label >= "ぁ")
_AFTER_THE_TEXT = rf"(?:(?:\n\s*\+? ?|([.!?。！]))(?:{_BUTTON})|(?:^|\s\s|([^\w\s]) ?)(?:{_LONG_BUTTON})|(?:{_UNSPACED_BUTTON}))(?:\.\.\.|…| ?[>»])?$"  # noqa: E501
_ENDS_IN_BUTTON = rf"(?:{_BUTTON})(?:[)\]…>»]|\.\.\.| [>»])?$"
_ENDING = 60
_UNTIDY = "|".join(
    [
        re.escape(_TRANSLATED),
        _TRANSLATED_ELSEWHERE,
        _LINE_BREAK,
        _MARKUP,
        _ENTITY,
        _ENDS_IN_BUTTON,
        r"[\x{a0}\x{300}-\x{36f}]",
    ]
)


def clean_texts(column: pd.Series) -> pd.Series:
    """Text as the guest wrote it; null where there is none. Few cells need work, so only those are rewritten."""
    return without(_tidied(column), WORDS["no_text"])


def read_texts(column: pd.Series) -> pd.DataFrame:
    """The clean `text` of each review. Where Google's form follows it, also the form's `details` and sub-ratings."""
    untidy = column[contains(column, f"{_UNTIDY}|{HAS_DETAILS}")]
    tidied = untidy.map(_tidy).astype("str")
    with_form = tidied[contains(tidied, HAS_DETAILS)]
    found = pd.DataFrame(
        [
            {"text": _without_button(text), "details": block, **scores}
            for text, block, scores in map(split_details, with_form)
        ],
        index=with_form.index,
    )
    if len(found):
        tidied[found.index] = found.pop("text")
    texts = column.mask(column.index.isin(tidied.index), trimmed(tidied)) if len(tidied) else column
    return found.dropna(axis=1, how="all").reindex(column.index).assign(text=without(texts, WORDS["no_text"]))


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
    return _without_button(text)


def _without_button(text: str) -> str:
    """Without "Read more" at its end. An ellipsis stays, since the text was cut there."""
    body, end = text[:-_ENDING], text[-_ENDING:]
    end = re.sub(_AFTER_THE_TEXT, r"\1\2", re.sub(_CUT_SHORT, "…", end))
    return (body + end).rstrip()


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

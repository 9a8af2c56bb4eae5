"""Numbers, dates and users' text, ready for a sentence."""

import re
from datetime import datetime

import pandas as pd

_MARKDOWN = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji codes and arrows after it has removed the backslashes; an invisible joiner stops that.
_FOUND_LATER = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?<=@)(?=\w)|(?<=[-<>~])(?=[->=])", re.IGNORECASE)
_DATE_FORMATS = {"year": "around {0.year}", "month": "{0:%B} {0.year}"}


def plain(text: object) -> str:
    """Users' text for any Markdown body or label, shown as it was typed."""
    return _MARKDOWN.sub(r"\\\g<0>", _FOUND_LATER.sub("\u2060", " ".join(str(text).split())))


def counted(n: float, noun: str, plural: str | None = None) -> str:
    """As in "1 review" and "1,204 reviews"."""
    return f"{n:,.0f} {noun if n == 1 else plural or noun + 's'}"


def stars(rating: float) -> str:
    return "" if pd.isna(rating) else f"{round(rating, 1):g} ★"


def day(date: datetime, precision: str | None = None) -> str:
    """A date, no more exact than it is known."""
    return "" if pd.isna(date) else _DATE_FORMATS.get(str(precision), "{0.day} {0:%b} {0.year}").format(date)

"""Dates in words, in any language that dateparser knows: "Şubat 2022", "3 hari lalu"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import pandas as pd

from engine.ingest.values.date_forms import EARLIEST, LATEST
from engine.ingest.values.strings import contains
from engine.ingest.values.words import WORDS, any_word

_AROUND = re.compile(rf"{any_word(WORDS['dates']['around'])}|[:：(),·]")
_ONE = re.compile(rf"\b(?:{'|'.join(WORDS['dates']['one'])})\b")
_DIGIT = re.compile(r"\d")
_RELATIVE, _ABSOLUTE = ("relative-time",), ("absolute-time",)
_MOST_WORDS = 10
_MOST_TRIES = 8
_PROBES = 5
# Failing takes a look at every language. A column that fails this often, and mostly, is given up.
_MOST_FAILURES = 20
_ANOTHER_DAY = date(2001, 2, 3)


class Phrase(NamedTuple):
    date: datetime | None = None
    precision: str | None = None
    relative: bool = False


def read_phrases(phrases: pd.Series, export_dates: pd.Series) -> pd.DataFrame:
    """The fields of Phrase for each row. A relative date counts from the row's export date."""
    codes, distinct = pd.MultiIndex.from_arrays([phrases, export_dates]).factorize()
    reader = _Reader()
    read = pd.DataFrame([reader.read(*asked) for asked in distinct])
    read = read.astype({"date": "datetime64[us]", "precision": "str", "relative": "bool"})
    return read.iloc[codes].set_axis(phrases.index)


def could_be_dates(phrases: pd.Series, *, named: bool) -> bool:
    """Whether a column is mostly such dates, judged by a few. Unless it is `named` as dates, they must have a year."""
    if contains(phrases, r"\pL" if named else r"^\D*(?:\d\d?\D+)?(?:19|20)\d\d\D{0,6}$").mean() < 0.5:
        return False
    reader, probes = _Reader(), phrases.dropna().drop_duplicates().head(_PROBES)
    read = {phrase: reader.read(phrase, date.today()) for phrase in probes}
    # To dateparser, "Friday" and "20 minutes" are dates too.
    dated = sum(
        bool(found.date and found.date.date() < date.today() and (found.precision != "day" or _DIGIT.search(phrase)))
        for phrase, found in read.items()
    )
    return 2 * dated > len(read)


@dataclass
class _Reader:
    """Reads one column. It learns the column's `languages`, and the `padding` that the site puts around a date."""

    languages: tuple[str, ...] = ()
    padding: set[str] = field(default_factory=set)
    successes: int = 0
    failures: int = 0

    def read(self, phrase: str, export_date: date) -> Phrase:
        words = [word for word in _AROUND.sub(" ", phrase).split() if word not in self.padding]
        if len(words) > _MOST_WORDS or self.failures >= _MOST_FAILURES + self.successes:
            return Phrase()
        for kept in islice(_shortened(words), _MOST_TRIES):
            text = " ".join(kept)
            has_year = bool(re.search(r"\d{4}", text))
            parsers = _ABSOLUTE if has_year else _RELATIVE + _ABSOLUTE * (kept == words)
            for languages in [self.languages, ()] if self.languages else [()]:
                found, precision, language = _parse(text, export_date, languages, parsers)
                if found and EARLIEST <= found <= LATEST:
                    self.languages += (language,) * (language not in self.languages)
                    self.padding |= {word for word in words if word not in kept and not _ONE.fullmatch(word)}
                    self.successes += 1
                    moves = not has_year and found != _parse(text, _ANOTHER_DAY, (language,), parsers)[0]
                    return Phrase(found, precision, relative=moves)
        self.failures += 1
        return Phrase()


def _shortened(words: list[str]) -> Iterator[list[str]]:
    """The words, and then without some at either end, the fewest first. Every number stays, and a word beside it."""
    yield words
    numbered = words if any(map(_DIGIT.search, words)) else [_ONE.sub("1", word) for word in words]
    numbers = [position for position, word in enumerate(numbered) if _DIGIT.search(word)]
    if not numbers:
        return
    spans = [(start, stop) for start in range(numbers[0] + 1) for stop in range(numbers[-1] + 1, len(words) + 1)]
    for start, stop in sorted(spans, key=lambda span: span[0] - span[1]):
        if (kept := numbered[start:stop]) != words and re.search(r"[^\W\d]", "".join(kept)):
            yield kept


@lru_cache(maxsize=20_000)
def _parse(
    text: str, export_date: date, languages: tuple[str, ...], parsers: tuple[str, ...]
) -> tuple[datetime | None, str, str]:
    """The day that `text` means, its precision, and its language. Without `languages`, all are tried."""
    from dateparser.date import DateDataParser  # slow to import, and few files need it

    settings = {
        "RELATIVE_BASE": datetime.combine(export_date, time(12)),
        "PREFER_DATES_FROM": "past",
        "PREFER_DAY_OF_MONTH": "first" if parsers == _ABSOLUTE else "current",
        "PARSERS": [*parsers],
    }
    with suppress(OverflowError, ValueError):
        found = DateDataParser(languages=languages or None, settings=settings).get_date_data(text)
        if found.date_obj:
            return datetime.combine(found.date_obj.date(), time()), found.period, found.locale
    return None, "", ""

"""A column of dates: one order of day and month for all of it, and relative dates counted from the export."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import lru_cache

import pandas as pd

from engine.errors import UserError
from engine.ingest.report import DateOrder
from engine.ingest.values.date_forms import assemble, read_forms
from engine.ingest.values.strings import by_distinct
from engine.ingest.values.words import WORDS, any_word

_PARTS: dict[DateOrder, tuple[str, str, str]] = {
    "day-first": ("last", "middle", "first"),
    "month-first": ("last", "first", "middle"),
    "year-first": ("first", "middle", "last"),
}
_LANGUAGES = ["en", "es", "fr", "de", "zh", "it", "pt", "nl"]
_AROUND = re.compile(rf"{any_word(WORDS['dates']['around'])}|[:(),·]")
# An order is ruled out when another one reads this many times fewer dates as impossible.
_CLEAR_LEAD = 10


class AmbiguousDates(UserError):
    """The dates can be read in more than one order. `readings` gives what `example` means in each."""

    def __init__(self, place: str, example: str, readings: dict[DateOrder, date]) -> None:
        self.example, self.readings = example, readings
        meanings = " or ".join(f"{day.day} {day:%B %Y}" for day in readings.values())
        options = " or ".join(f"--date-order {order}" for order in readings)
        super().__init__(
            f'{place}: the date "{example}" could be {meanings}, and the other dates do not settle it. '
            f"Give {options} (date_order in Python)."
        )


@dataclass
class Dates:
    """`values` and `precision` per row, which rows were `relative`, and the `order` if any date depended on one."""

    values: pd.Series
    precision: pd.Series
    relative: pd.Series
    order: DateOrder | None


def parse_dates(
    column: pd.Series, *, files: pd.Series, export_dates: dict[str, date], order: DateOrder | None = None
) -> Dates:
    """Read a date column. `files` names each row's file, and `export_dates` the day each file was exported."""
    forms = by_distinct(column, read_forms)
    values, precision = forms["date"], forms["precision"]

    unsettled = forms[forms["last"].notna()]
    if len(unsettled):
        in_order, order = _settle(unsettled, column, files, order)
        values = values.fillna(in_order + unsettled["clock"])
        precision = precision.mask(forms["last"].notna(), "day")
    else:
        order = None

    words = forms["relative"].dropna()
    if len(words):
        asked = zip(words, files[words.index], strict=True)
        counted = [count_back(phrase, export_dates[file]) for phrase, file in asked]
        resolved = pd.DataFrame(counted, index=words.index, columns=["date", "precision"])
        values = values.fillna(resolved["date"].astype("datetime64[us]"))
        precision = precision.mask(forms["relative"].notna(), resolved["precision"].astype("str"))
    return Dates(values, precision.where(values.notna()), forms["relative"].notna() & values.notna(), order)


@lru_cache(maxsize=10_000)
def count_back(phrase: str, export_date: date) -> tuple[datetime | None, str]:
    """The day that "3 weeks ago" means, and its precision."""
    from dateparser.date import DateDataParser  # slow to import, and few files need it

    settings = {"RELATIVE_BASE": datetime.combine(export_date, time(12)), "PREFER_DATES_FROM": "past"}
    found = DateDataParser(languages=_LANGUAGES, settings=settings).get_date_data(_AROUND.sub(" ", phrase))
    return found.date_obj and datetime.combine(found.date_obj.date(), time()), found.period


def _settle(
    forms: pd.DataFrame, column: pd.Series, files: pd.Series, order: DateOrder | None
) -> tuple[pd.Series, DateOrder]:
    """Read dates such as 03/04/2024. `order` is needed only where the dates themselves leave it open."""
    readings = _readings(forms)
    possible = _possible_orders(readings)
    if order in possible or len(possible) == 1:
        order = order if order in possible else possible[0]
        return readings[order], order

    contradicts_itself = readings[possible].isna().any(axis=None)
    by_file = [rows for _, rows in forms.groupby(files[forms.index], observed=True)]
    if contradicts_itself and len(by_file) > 1:  # the same sheet, saved in two countries
        settled = [_settle(rows, column, files, order) for rows in by_file]
        return pd.concat([values for values, _ in settled]), settled[0][1]

    differing = readings[possible].dropna().loc[lambda dates: dates.nunique(axis=1) > 1]
    if differing.empty:
        return readings[possible].bfill(axis=1).iloc[:, 0], possible[0]
    row = differing.index[0]
    raise AmbiguousDates(files[row], column[row], {order: differing.at[row, order].date() for order in possible})


def _readings(forms: pd.DataFrame) -> pd.DataFrame:
    """The dates under each order that their form allows. A two-digit year is never in the future."""
    readings = pd.DataFrame({order: assemble(*(forms[part] for part in parts)) for order, parts in _PARTS.items()})
    if not ((forms["dashed"] == 1) & (forms["last"] < 100)).all():
        return readings.drop(columns="year-first")
    return readings.where(readings < pd.Timestamp(date.today().year + 1, 1, 1))


def _possible_orders(readings: pd.DataFrame) -> list[DateOrder]:
    impossible = readings.dropna(how="all").isna().sum()
    fewest = impossible.min()
    return [order for order, count in impossible.items() if count == fewest or count < _CLEAR_LEAD * fewest]

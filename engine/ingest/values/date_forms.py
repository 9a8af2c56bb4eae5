"""The forms a written date takes. Day and month are left undecided where the form does not settle them."""

import numpy as np
import pandas as pd

from engine.ingest.values.numbers import to_floats
from engine.ingest.values.strings import contains, extract, plain, replace
from engine.ingest.values.words import WORDS, any_word, ranks

EARLIEST, LATEST = pd.Timestamp("1990-01-01"), pd.Timestamp("2100-01-01")
_MONTHS = ranks(WORDS["dates"]["months"])
_MONTH = rf"(?P<month>{any_word(_MONTHS)})"
_DAY = r"\b(?P<day>\d{1,2})(?:st|nd|rd|th|er)?"
_CLOCK = (
    r"(?:t|\b)(?P<hour>\d{1,2})[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)? ?(?P<half>[ap]\.?m\b\.?)?"
    r" ?(?:z\b|utc|gmt)?(?:(?P<sign>[+-])(?P<zone_hours>\d{1,2}):?(?P<zone_minutes>\d\d)?)?"
)
_SETTLED = (
    r"\b(?P<year>\d{4}) ?[-/.年년] ?(?P<month>\d{1,2}) ?[-/.月월] ?(?P<day>\d{1,2})\b",
    r"\b(?P<year>\d\d)[年년] ?(?P<month>\d{1,2})[月월] ?(?P<day>\d{1,2})\b",
    r"^(?P<year>\d\d)\. ?(?P<month>\d{1,2})\. ?(?P<day>\d{1,2})\.(?: ?\(?[월화수목금토일]|$)",  # Korean: 24.3.15.금
    r"^(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?:\.0)?$",
    r"\b(?P<day>\d{1,2})\. ?(?P<month>\d{1,2})\. ?(?P<year>\d{4}|\d\d)\b",  # dots come only with the day first
    rf"{_DAY}[ ./-]*(?:de |of )?{_MONTH}[ .,/-]*(?:del? )?(?P<year>\d{{4}}|\d\d)\b",
    rf"{_MONTH}[ ./-]*{_DAY}[ ,/-]+(?P<year>\d{{4}}|\d\d)\b",
    rf"\b(?P<year>\d{{4}})[ /-]{_MONTH}[ /-]{_DAY}\b",
    rf"{_MONTH}[ .,/-]*(?:del? )?(?P<year>\d{{4}})\b",
    rf"^{_MONTH}-(?P<year>\d\d)$",
    r"^\D*(?P<year>\d{4})(?:[-/]|[.年년] ?)(?P<month>\d{1,2})\D*$",
    r"^\D*(?P<month>\d{1,2})[-/.](?P<year>\d{4})$",
    r"^(?P<year>(?:19|20)\d\d)(?:\.0|年)?$",
)
_UNSETTLED = r"\b(?P<first>\d{1,2})(?P<separator>[/-])(?P<middle>\d{1,2})[/-](?P<last>\d{4}|\d\d)\b"
_RELATIVE = any_word(WORDS["dates"]["relative"]) + r"|^\d{1,2} ?(?:h|d|w|mo|y)$"
_FORMS = {
    "date": "datetime64[us]",
    "precision": "str",
    **dict.fromkeys(["first", "middle", "last", "dashed"], "float64"),
    "clock": "timedelta64[us]",
    "phrase": "str",
    "relative": "bool",
}
_NO_YEAR = rf"^\D*(?:{_DAY}[ .]*(?:de )?(?:{any_word(_MONTHS)})|(?:{any_word(_MONTHS)})[ .]*\d{{1,2}})\b\D*$"


def read_forms(cells: pd.Series) -> pd.DataFrame:
    """What can be told about each cell on its own.

    Columns: `date` and `precision` where the form settles them; `first`, `middle`, `last` and `dashed` for a date
    such as 03/04/2024; `clock`, the time of day in UTC to add to those; `phrase`, the words of a cell that
    no form fits; and whether those are plainly `relative`, counting from the day of the export.
    """
    iso = contains(cells, r"^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[+-][\d:]+)?)?$")
    exact = pd.to_datetime(cells[iso], format="ISO8601", utc=True, errors="coerce").dt.tz_localize(None)
    counted = _from_counts(to_floats(cells[~iso]))
    exact = pd.concat([exact.dt.as_unit("us"), counted.dropna()])
    written = cells.drop(exact.index)
    forms = (_read_written(written) if len(written) else pd.DataFrame(columns=[*_FORMS]).astype(_FORMS)).reindex(
        cells.index
    )
    forms.loc[exact.index, "date"] = exact
    forms.loc[exact.index, "precision"] = "day"
    forms["relative"] = forms["relative"].eq(True)
    forms["date"] = forms["date"].where(forms["date"].between(EARLIEST, LATEST))
    return forms


def assemble(year: pd.Series, month: pd.Series, day: pd.Series) -> pd.Series:
    """Dates from their parts; NaT for a day that does not exist."""
    year = year.mask(year < 100, year + np.where(year < 90, 2000, 1900))
    packed = (year * 10_000 + month * 100 + day).dropna().astype("int64").astype("str")
    return pd.to_datetime(packed, format="%Y%m%d", errors="coerce").dt.as_unit("us").reindex(year.index)


def _from_counts(numbers: pd.Series) -> pd.Series:
    """Excel's days since 1899, and seconds, milliseconds, microseconds or nanoseconds since 1970."""
    seconds = ((numbers - 25_569) * 86_400).round().where(numbers.between(32_874, 73_050))
    for per_second in (1, 1e3, 1e6, 1e9):
        scaled = numbers / per_second
        seconds = seconds.fillna(scaled.where(scaled.between(EARLIEST.timestamp(), LATEST.timestamp())))
    return pd.to_datetime(np.floor(seconds), unit="s").dt.as_unit("us")


def _read_written(cells: pd.Series) -> pd.DataFrame:
    cells = cells.where(cells.str.len() <= 80)
    simple = plain(cells)
    clock = _time_of_day(simple)
    days = replace(simple, _CLOCK, "").str.strip()
    codes, distinct = pd.factorize(days, use_na_sentinel=False)
    forms = _read_days(pd.Series(distinct, dtype="str")).iloc[codes].set_axis(cells.index)
    phrase = replace(cells.str.lower(), _CLOCK, "").str.strip().where(forms["phrase"].notna())
    return forms.assign(date=forms["date"] + clock, clock=clock, phrase=phrase)


def _time_of_day(cells: pd.Series) -> pd.Series:
    parts = extract(cells, _CLOCK)
    hour, minute, second, zone_hours, zone_minutes = (
        to_floats(parts[name]).fillna(0) for name in ("hour", "minute", "second", "zone_hours", "zone_minutes")
    )
    hour = hour.mask(parts["half"].notna(), hour % 12 + 12 * contains(parts["half"], "p"))
    zone = (60 * zone_hours + zone_minutes) * np.where(parts["sign"] == "-", -1, 1)
    return pd.to_timedelta(60 * (60 * hour + minute - zone) + second, unit="s").dt.as_unit("us")


def _read_days(days: pd.Series) -> pd.DataFrame:
    parts = pd.DataFrame(index=days.index, columns=["year", "month", "day"], dtype="str")
    for pattern in _SETTLED:
        unread = days[parts["year"].isna()].dropna()
        if len(unread):
            parts = parts.fillna(extract(unread, pattern))
    month = to_floats(parts["month"]).fillna(parts["month"].map(_MONTHS).astype("float64"))
    day = to_floats(parts["day"])
    unsettled = extract(days.where(parts["year"].isna()), _UNSETTLED)
    unread = days.where(parts["year"].isna() & unsettled["last"].isna())
    return pd.DataFrame(
        {
            "date": assemble(to_floats(parts["year"]), month.fillna(1), day.fillna(1)),
            "precision": pd.Series(np.select([day.notna(), month.notna()], ["day", "month"], "year"), dtype="str"),
            **{name: to_floats(unsettled[name]) for name in ("first", "middle", "last")},
            "dashed": (unsettled["separator"] == "-").astype("float64"),
            "phrase": unread.where(contains(unread, r"\pL")),
            "relative": contains(unread, _RELATIVE) | contains(unread, _NO_YEAR),
        }
    )

"""A column of dates: one order of day and month for all of it, and relative dates counted from the export."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

import pandas as pd

from engine.ingest.questions import Question
from engine.ingest.report import DateOrder
from engine.ingest.values.date_forms import assemble, read_forms
from engine.ingest.values.date_phrases import read_phrases
from engine.ingest.values.strings import by_distinct

_PARTS: dict[DateOrder, tuple[str, str, str]] = {
    "day-first": ("last", "middle", "first"),
    "month-first": ("last", "first", "middle"),
    "year-first": ("first", "middle", "last"),
}
# An order is ruled out when another one reads this many times fewer dates as impossible.
_CLEAR_LEAD = 10
_WITNESSED_ROWS = 200


class AmbiguousDates(Question):
    """The dates can be read in more than one order. `readings` gives what `example` means in each."""

    def __init__(self, place: str, example: str, readings: dict[DateOrder, date]) -> None:
        meanings = {order: f"{day.day} {day:%B %Y}" for order, day in readings.items()}
        super().__init__(
            f"Which day is {example}?",
            reason=f'{place}: the date "{example}" could be {" or ".join(meanings.values())}, '
            "and the other dates do not settle it.",
            advice=f"Give {' or '.join(f'--date-order {order}' for order in readings)} (date_order in Python).",
            answers={meaning: {"date_order": order} for order, meaning in meanings.items()},
        )


@dataclass
class Dates:
    """`values` and `precision` per row, which rows were `relative`, and the `order` if any date depended on one."""

    values: pd.Series
    precision: pd.Series
    relative: pd.Series
    order: DateOrder | None


def parse_dates(
    column: pd.Series,
    *,
    files: pd.Series,
    export_dates: dict[str, date],
    order: DateOrder | None = None,
    witnesses: Iterable[pd.Series] = (),
) -> Dates:
    """Read a date column. `files` names each row's file, and `export_dates` the day each file was exported.

    `witnesses` are other columns of dates. One that repeats these dates exactly settles their order.
    """
    forms = by_distinct(column, read_forms)
    values, precision = forms["date"], forms["precision"]

    unsettled = forms[forms["last"].notna()]
    if len(unsettled):
        try:
            in_order, order = _settle(unsettled, column, files, order)
        except AmbiguousDates:
            if not (order := _witnessed_order(unsettled, witnesses)):
                raise
            in_order, order = _settle(unsettled, column, files, order)
        values = values.fillna(in_order + unsettled["clock"])
        precision = precision.mask(forms["last"].notna(), "day")
    else:
        order = None

    relative = pd.Series(False, index=column.index)
    if len(phrases := forms["phrase"].dropna()):
        read = read_phrases(phrases, files[phrases.index].astype("str").map(export_dates))
        values = values.fillna(read["date"] + forms["clock"][read.index].mask(read["relative"], pd.Timedelta(0)))
        precision = precision.mask(forms["phrase"].notna(), read["precision"])
        relative[read.index] = read["relative"]
    return Dates(values, precision.where(values.notna()), relative, order)


def _witnessed_order(forms: pd.DataFrame, witnesses: Iterable[pd.Series]) -> DateOrder | None:
    """The order in which the dates are those of another column, give or take a time zone."""
    readings = _readings(forms)
    readings = readings[readings.nunique(axis=1) > 1].head(_WITNESSED_ROWS)
    for witness in witnesses:
        exact = read_forms(witness[readings.index])["date"].dropna().dt.normalize()
        agree = (readings.loc[exact.index].sub(exact, axis=0).abs() <= pd.Timedelta(days=1)).mean()
        if (agree >= 0.9).sum() == 1:
            return next(order for order in _PARTS if agree.get(order, 0) >= 0.9)
    return None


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

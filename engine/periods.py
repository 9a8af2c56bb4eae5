"""Runs of days, and which reviews can safely be placed in one."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Self

from dateutil.relativedelta import relativedelta

_DAY = timedelta(1)
_VAGUENESS = "CASE date_precision WHEN 'year' THEN 365 WHEN 'month' THEN 30 WHEN 'week' THEN 7 ELSE 0 END"
# "3 months ago" means at least 3 months, yet resolves to within days of a period's edge. So it counts 14 days early.
_PLACED = "(date::DATE - if(date_precision IN ('month', 'year'), 14, 0))"


def written(day: date) -> str:
    return f"{day.day} {day:%b} {day.year}"


@dataclass(frozen=True)
class Period:
    """From `first` to `last`, both included. As text, it is its dates.

    A review whose date is vaguer than the period is long ("a year ago", in a quarter) is not in it, nor is one too
    near `event` to tell the side. A `literal` period takes every date as it stands, as a chart's bars do.
    """

    first: date
    last: date
    event: date | None = None
    literal: bool = False

    @classmethod
    def ending(cls, last: date, *, months: int = 0, days: int = 0) -> Self:
        return cls(last + _DAY - relativedelta(months=months, days=days), last)

    def __str__(self) -> str:
        return written(self.last) if self.first == self.last else f"{written(self.first)} to {written(self.last)}"

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def previous(self) -> Self:
        """The period of the same length that ends the day before: as many months if it is whole months, else days."""
        length = relativedelta(self.last + _DAY, self.first)
        return replace(
            self, first=self.first - (timedelta(self.days) if length.days else length), last=self.first - _DAY
        )

    @property
    def a_year_earlier(self) -> Self:
        year = relativedelta(years=1)
        return replace(self, first=self.first - year, last=self.last + _DAY - year - _DAY)

    def within(self, other: "Period | None") -> Self | None:
        """The part of it that lies in `other`, if any does."""
        part = replace(self, first=max(self.first, other.first), last=min(self.last, other.last)) if other else self
        return part if part.days > 0 else None

    @property
    def condition(self) -> str:
        """SQL over `date` and `date_precision`. It holds only dates, so it binds nothing."""
        between = f"BETWEEN DATE '{self.first.isoformat()}' AND DATE '{self.last.isoformat()}'"
        if self.literal:
            return f"(date::DATE {between})"
        clear = f" AND abs(date::DATE - DATE '{self.event.isoformat()}') >= {_VAGUENESS}" if self.event else ""
        return f"({_PLACED} {between} AND {_VAGUENESS} <= {self.days + 2}{clear})"  # February counts as a month


@dataclass(frozen=True)
class Comparison:
    """Two periods that do not overlap."""

    before: Period
    after: Period

    def __str__(self) -> str:
        return f"{self.after}, against {self.before}"

    @property
    def sides(self) -> str:
        """SQL for the reviews of `kept` in either period, with `is_after`."""
        return f"(SELECT *, {self.after.condition} AS is_after FROM kept WHERE is_after OR {self.before.condition})"

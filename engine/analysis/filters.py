"""Narrowing an analysis to some of its reviews."""

from dataclasses import dataclass
from datetime import date, datetime

import duckdb

from engine.cuisines import CUISINES
from engine.errors import UserError
from engine.periods import Period

_CONDITIONS = {
    "cuisines": f"venue_id IN (SELECT venue_id FROM {CUISINES} WHERE lower(cuisine) IN (SELECT lower(v) FROM {{}}))",
    "prices": "venue_id IN (SELECT venue_id FROM venues WHERE round(price) IN (FROM {}))",
    "cities": "venue_id IN (SELECT venue_id FROM venues WHERE city IN (FROM {}))",
    "sources": "source IN (FROM {})",
    "venue_ids": "venue_id IN (FROM {})",
}


@dataclass(frozen=True, kw_only=True)
class Filter:
    """Reviews that meet every condition given. A restaurant passes if any of its cuisines is among `cuisines`.

    `first_day` and `last_day` are both included, and may be text, as in "2019-01-01". `period` is one that the
    analysis' clock has counted.
    """

    first_day: date | None = None
    last_day: date | None = None
    period: Period | None = None
    cuisines: tuple[str, ...] = ()
    prices: tuple[int, ...] = ()
    cities: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    venue_ids: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name in ("first_day", "last_day"):
            object.__setattr__(self, name, _day(name, getattr(self, name)))
        for name in _CONDITIONS:
            given = getattr(self, name)
            object.__setattr__(
                self, name, (given,) if isinstance(given, str | int) else () if given is None else (*given,)
            )

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def days(self) -> Period | None:
        """The dates that it leaves, if it limits them."""
        if not (self.first_day or self.last_day):
            return self.period
        typed = Period(self.first_day or date.min, self.last_day or date.max, literal=True)
        return (self.period.within(typed) or Period(date.max, date.min)) if self.period else typed

    def condition(self, connection: duckdb.DuckDBPyConnection) -> str:
        """SQL over `reviews`. A view cannot bind parameters, so the values are bound into tables that it reads."""
        conditions = [self.days.condition] if self.days else []
        for name, condition in _CONDITIONS.items():
            if values := list(getattr(self, name)):
                connection.execute(f"CREATE OR REPLACE TABLE chosen_{name} AS SELECT unnest($v) AS v", {"v": values})
                conditions.append(condition.format(f"chosen_{name}"))
        return " AND ".join(conditions) or "true"


def _day(name: str, given: date | str | None) -> date | None:
    if isinstance(given, str):
        try:
            given = datetime.fromisoformat(given.strip())
        except ValueError:
            raise UserError(f"The filter's {name}, “{given}”, is not a date such as 2019-01-31.") from None
    return given.date() if isinstance(given, datetime) else given


EVERYTHING = Filter()

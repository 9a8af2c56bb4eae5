"""Narrowing an analysis to some of its reviews."""

from dataclasses import asdict, dataclass
from datetime import date

import duckdb


@dataclass(frozen=True, kw_only=True)
class Filter:
    """Reviews that meet every condition given. The period includes both of its days."""

    first_day: date | None = None
    last_day: date | None = None
    cuisines: tuple[str, ...] = ()
    prices: tuple[int, ...] = ()
    cities: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    venue_ids: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return any(asdict(self).values())

    def condition(self, connection: duckdb.DuckDBPyConnection) -> str:
        """SQL over `reviews`. A view cannot bind parameters, so the values are bound into tables that it reads."""
        given = {name: value for name, value in asdict(self).items() if value}
        for name, value in given.items():
            values = list(value) if isinstance(value, tuple | list) else [value]
            connection.execute(f"CREATE OR REPLACE TABLE chosen_{name} AS SELECT unnest($values)", {"values": values})
        return " AND ".join(_CONDITIONS[name].format(f"(FROM chosen_{name})") for name in given) or "true"


_CONDITIONS = {
    "first_day": "date >= {}",
    "last_day": "date < {} + INTERVAL 1 DAY",
    "cuisines": "venue_id IN (SELECT venue_id FROM venues WHERE cuisine IN {})",
    "prices": "venue_id IN (SELECT venue_id FROM venues WHERE round(price) IN {})",
    "cities": "venue_id IN (SELECT venue_id FROM venues WHERE city IN {})",
    "sources": "source IN {}",
    "venue_ids": "venue_id IN {}",
}


EVERYTHING = Filter()

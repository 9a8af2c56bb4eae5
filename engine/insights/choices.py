"""What the filters offer."""

from dataclasses import dataclass
from datetime import date

import pandas as pd

from engine.source import Source


@dataclass(frozen=True)
class Choices:
    """The values in the data, the commonest first."""

    cuisines: list[str]
    prices: list[int]
    cities: list[str]
    sources: list[str]
    days: tuple[date, date] | None  # the first and the last


def choices(source: Source) -> Choices:
    def values(column: str, table: str) -> list:
        sql = f"SELECT {column} AS v FROM {table} WHERE v IS NOT NULL GROUP BY v ORDER BY count(*) DESC, v"
        return source.query(sql)["v"].tolist()

    first, last = source.query("SELECT min(date), max(date) FROM reviews").iloc[0]
    return Choices(
        cuisines=values("cuisine", "venues"),
        prices=sorted(values("round(price)::INT", "venues")),
        cities=values("city", "venues"),
        sources=values("source", "reviews"),
        days=None if pd.isna(first) else (first.date(), last.date()),
    )

"""What the filters offer."""

from dataclasses import dataclass

from engine.cuisines import CUISINES
from engine.source import Source


@dataclass(frozen=True)
class Choices:
    """The values in the data, the commonest first."""

    cuisines: list[str]
    prices: list[int]
    cities: list[str]
    sources: list[str]


def choices(source: Source) -> Choices:
    def values(column: str, table: str) -> list:
        sql = f"SELECT {column} AS v FROM {table} WHERE v IS NOT NULL GROUP BY v ORDER BY count(*) DESC, v"
        return source.query(sql)["v"].tolist()

    return Choices(
        cuisines=values("cuisine", CUISINES),
        prices=sorted(values("round(price)::INT", "venues")),
        cities=values("city", "venues"),
        sources=values("source", "reviews"),
    )

"""How a set of files was read: each column's role, and what became of every row."""

from datetime import date
from typing import Literal

from pydantic import BaseModel

DateOrder = Literal["day-first", "month-first", "year-first"]
Resemblance = Literal["date", "rating", "restaurant"]
TableKind = Literal["reviews", "venues", "ignored"]


class ColumnReport(BaseModel):
    """One column of a file. Without a role it is kept under its own name, and may yet `resemble` one."""

    name: str
    role: str | None = None
    samples: list[str] = []
    filled: float = 0.0
    corrected: bool = False
    stands_in: bool = False  # for an overall rating that the file lacks
    resembles: Resemblance | None = None


class LayoutReport(BaseModel):
    """The files that share one header. `signature` identifies that header.

    `encodings` names those that are not Unicode, by file. `chains` are the names that were split into branches.

    Where `rating_scale` is a guess from the values, `highest_rating` is the highest as written, and `zero_ratings`
    counts the zeros, which mean "not rated" on one scale and "the worst" on another.
    """

    kind: TableKind
    files: list[str]
    signature: str
    rows: int
    columns: list[ColumnReport]
    date_order: DateOrder | None = None
    rating_scale: float | None = None
    highest_rating: float | None = None
    zero_ratings: int = 0
    encodings: dict[str, str] = {}
    chains: list[str] = []

    @property
    def roles(self) -> dict[str, str]:
        """The column that plays each role."""
        return {column.role: column.name for column in self.columns if column.role}


class Report(BaseModel):
    """Every row of the review files is counted once: `rows == kept + duplicates + set_aside`.

    `export_date` is the day that relative dates count from; it is None when no date is relative.
    `languages` counts the kept reviews that have a text or a headline, by ISO 639-1 code.
    `same_venues` maps the id of each venue that was merged away to the id it now has.
    """

    layouts: list[LayoutReport] = []
    rows: int = 0
    kept: int = 0
    duplicates: int = 0
    set_aside: int = 0
    export_date: date | None = None
    relative_dates: int = 0
    languages: dict[str, int] = {}
    same_venues: dict[str, str] = {}
    notes: list[str] = []

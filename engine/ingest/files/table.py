"""A table as a file holds it: named columns of strings."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

import numpy as np
import pandas as pd

from engine.errors import UserError
from engine.ingest import limits
from engine.ingest.files.decoding import repaired
from engine.ingest.values.strings import trimmed


@dataclass(frozen=True)
class File:
    """A file's bytes. `name` is its path within what the user gave, archives included."""

    name: str
    data: bytes = field(repr=False)
    modified: date


@dataclass(frozen=True)
class BrokenRow:
    """A row that could not be split into its columns."""

    line: int
    reason: str
    content: str


@dataclass
class Table:
    """`cells` are trimmed strings or null; its index is each row's line, as a spreadsheet would number it.

    `headless` tables had no header, so their columns are called "column 1" and so on. In `sparse` ones (JSON), a
    column is missing when no row has a value for it. `encoding` is given if it is neither Unicode nor ASCII.
    """

    name: str
    cells: pd.DataFrame
    modified: date
    broken: list[BrokenRow] = field(default_factory=list)
    headless: bool = False
    sparse: bool = False
    encoding: str | None = None


def to_cells(name: str, headers: Iterable[str], columns: list[pd.Series], lines: np.ndarray) -> pd.DataFrame:
    """Trim the cells, give every column a name of its own, and drop empty rows and nameless empty columns."""
    check_width(name, len(columns))
    named: dict[str, pd.Series] = {}
    headers = repaired(pd.Series([*headers], dtype="str"))
    for position, (header, column) in enumerate(zip(headers, columns, strict=True), 1):
        header, column = " ".join(header.split()), trimmed(repaired(column))
        if header or column.notna().any():
            named[unused_name(header or f"column {position}", named)] = column.set_axis(lines)
    cells = pd.DataFrame(named, index=lines)
    filled = cells.notna().any(axis=1)
    return cells if filled.all() else cells[filled]


def check_width(name: str, columns: int) -> None:
    if columns > limits.COLUMNS:
        raise UserError(f"{name} has {columns:,} columns; the limit is {limits.COLUMNS:,}.")


def unused_name(name: str, taken: Iterable[str]) -> str:
    """`name`, or "name (2)" if it is taken. Letter case makes no difference, as in a database."""
    folded = {other.casefold() for other in taken}
    candidates = (name if number == 1 else f"{name} ({number})" for number in range(1, len(folded) + 2))
    return next(candidate for candidate in candidates if candidate.casefold() not in folded)

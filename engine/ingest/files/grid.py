"""Finding the header among the first rows of a sheet, below any titles and notes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from engine.ingest.files.table import BrokenRow, File, Table, check_width, to_cells
from engine.ingest.headers import read_header

TOP_ROWS = 40
# A number, date, time or row of stars: something that no one calls a column.
_VALUE = re.compile(r"[-+$€£]?\d[\d\s.,:/+TZeE%-]*(?:[AP]M)?|\d\S* stars?|[★⭐☆]+|https?://\S+")
_LONGEST_HEADER = 200

Row = Sequence[str]


@dataclass(frozen=True)
class Top:
    """A table's column `names`, and the position of the row on which its data `starts`."""

    names: list[str]
    starts: int
    headless: bool


def understood(row: Row) -> int:
    """How many different cells of a row are names that the synonyms explain."""
    return sum(
        read_header(cell).understood for cell in set(row) if len(cell) <= _LONGEST_HEADER and not cell[:1].isdigit()
    )


def find_top(rows: Sequence[Row]) -> Top:
    """The header is the best-understood of the wide rows without values that come before the data."""
    rows = [[cell.strip() for cell in row] for row in rows[:TOP_ROWS]]
    filled = [sum(map(bool, row)) for row in rows]
    usual = np.median([count for count in filled if count] or [0])
    candidates: list[int] = []
    data_rows = 0
    for position, row in enumerate(rows):
        if not filled[position] or filled[position] < 0.6 * usual:
            continue
        values = sum(bool(_VALUE.fullmatch(cell)) for cell in row)
        if (values <= 0.2 * filled[position] and understood(row) >= 2) or not (values or data_rows > 1):
            candidates.append(position)
        elif candidates and understood(rows[candidates[-1]]) >= 2:
            break
        else:
            data_rows += 1

    best = max(candidates, key=lambda position: (understood(rows[position]), filled[position]), default=None)
    if best is not None and usual == 1 and filled[best] == 1:  # one column: a header only if it says so, and is first
        best = next((position for position in candidates[:3] if _names_text(rows[position])), None)
    if best is None:
        starts = next((position for position, count in enumerate(filled) if count >= 0.6 * usual), 0)
        return Top([""] * max(map(len, rows), default=0), starts, headless=True)
    return Top(rows[best], best + 1, headless=False)


def _names_text(row: Row) -> bool:
    header = read_header("".join(row))
    return header.understood and bool(header.meanings & {"text", "review", "rating", "note", "response"})


def table_from_rows(file: File, name: str, rows: Mapping[int, Row]) -> Table:
    """The table in a sheet's rows, given by line. Short rows are padded; those wider than the header are set aside."""
    top = find_top([*islice(rows.values(), TOP_ROWS)])
    width = len(top.names)
    check_width(name, width)
    ends_in_text = width > 0 and bool(read_header(top.names[-1]).meanings & {"text", "review"})
    kept, lines, broken = [], [], []
    for line, row in islice(rows.items(), top.starts, None):
        if len(row) < width:
            row = [*row, *[""] * (width - len(row))]
        elif len(row) > width and "".join(row[width:]).strip():
            if not ends_in_text:
                broken.append(BrokenRow(line, "More cells than the header has columns", ", ".join(row)))
                continue
            row = [*row[: width - 1], ", ".join(row[width - 1 :])]  # a comment whose commas were not quoted
        kept.append(row)
        lines.append(line)
    columns = [pd.Series([row[position] for row in kept], dtype="str") for position in range(width)]
    cells = to_cells(name, top.names, columns, np.array(lines, dtype="int64"))
    return Table(name, cells, file.modified, broken, headless=top.headless)

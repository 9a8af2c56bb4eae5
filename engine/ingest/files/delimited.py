"""CSV, TSV and plain text. Regular files go through Arrow; irregular ones are read row by row."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from engine.ingest import limits
from engine.ingest.files.grid import TOP_ROWS, Top, find_top, table_from_rows, understood
from engine.ingest.files.resaved import as_first_saved, excels_separator
from engine.ingest.files.table import File, Table, check_width, to_cells
from engine.ingest.values.strings import from_arrow

_UNIT_SEPARATOR = "\x1f"  # stands in for a separator of several characters, and for "none" in a one-column file
_SEPARATORS = (_UNIT_SEPARATOR, "\t", ";", "|", ",")  # in a tie, the first: the one least likely to be part of a cell
_HEAD_BYTES = 200_000
# Ways to read a line whose quotes are not valid CSV: escaped with backslashes, meant literally, or just untidy.
_LENIENT: tuple[dict[str, Any], ...] = ({"escapechar": "\\", "strict": True}, {"quoting": csv.QUOTE_NONE}, {})

csv.field_size_limit(limits.FILE_BYTES)


def read_delimited(file: File, utf8: bytes) -> Table:
    if re.match(rb"[^\n,;\t]*::[^\n]*::", utf8):  # MovieLens
        utf8 = utf8.replace(b"::", _UNIT_SEPARATOR.encode())
    head = utf8[:_HEAD_BYTES].decode(errors="ignore")
    if outer := excels_separator(head):
        utf8 = as_first_saved(utf8.decode(errors="replace"), outer).encode()
        head = utf8[:_HEAD_BYTES].decode(errors="ignore")
    separator = _find_separator(head)
    top = find_top(list(islice(_rows(head, separator), TOP_ROWS)))
    check_width(file.name, len(top.names))
    return _read_regular(file, utf8, separator, top) or table_from_rows(
        file, file.name, dict(enumerate(_rows(utf8.decode(errors="replace"), separator), 1))
    )


def _find_separator(head: str) -> str:
    """The separator that gives an understood header, else the one that gives rows of equal width."""
    if re.fullmatch(r"(?:\w+(?: +[\w.]+){1,3} +[\d.]+\s*\n){2,}", head[: head.rfind("\n", 0, 500) + 1]):
        return " "
    scores = {separator: _score(head, separator) for separator in _SEPARATORS}
    best = max(scores, key=lambda separator: scores[separator])
    named, regular = scores[best]
    return best if named or regular >= 0.8 else _UNIT_SEPARATOR


def _score(head: str, separator: str) -> tuple[int, float]:
    rows = [row for row in islice(_rows(head, separator), TOP_ROWS) if "".join(row).strip()]
    widths = Counter(map(len, rows))
    width = max((width for width in widths if width > 1), key=lambda width: widths[width], default=0)
    if not width:
        return 0, 0
    named = max((understood(row) for row in rows[:10] if len(row) > 1), default=0)
    is_prose = separator in ",;" and not re.search(rf"{separator}\S|{separator} \d", head)
    return named if named > 1 else 0, 0 if is_prose else widths[width] / len(rows)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    """Split into rows. A stray quote spoils only its own line, and never swallows the rows after it."""
    lines = io.StringIO(text, newline="").readlines()
    start, width = 0, 0
    while start < len(lines):
        rest = (lines[position] for position in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        done = 0
        try:
            for row in reader:
                done, width = reader.line_num, len(row) or width
                yield row
            return
        except csv.Error:
            start += done
            row, used = _lenient_row(lines[start : start + TOP_ROWS], separator, width)
            start += used
            yield row


def _lenient_row(lines: list[str], separator: str, width: int) -> tuple[list[str], int]:
    """The row that starts on the first of `lines`, and how many lines it takes."""
    for options in _LENIENT:
        reader = csv.reader(lines if options else lines[:1], delimiter=separator, skipinitialspace=True, **options)
        try:
            row = next(reader)
        except csv.Error:
            continue
        if len(row) == width:
            break
    return row, reader.line_num


def _read_regular(file: File, utf8: bytes, separator: str, top: Top) -> Table | None:
    """The table, if every row is as wide as the header and every quote is valid; else None."""
    between = f"\\x{ord(separator):02x}"
    cell = rf'(?:"(?:[^"]|"")*"|[^ "{between}\r\n][^{between}\r\n]*| +(?:[^ "{between}\r\n][^{between}\r\n]*)?)?'
    if not pc.match_substring_regex(pa.scalar(utf8, pa.large_binary()), rf"^{cell}(?:[{between}\r\n]{cell})*$").as_py():
        return None
    names = [str(position) for position in range(len(top.names))]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(utf8),
            pyarrow.csv.ReadOptions(column_names=names, skip_rows_after_names=top.starts, block_size=1 << 24),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        return None
    lines = np.arange(table.num_rows) + top.starts + 1
    cells = to_cells(file.name, top.names, [from_arrow(column) for column in table.columns], lines)
    return Table(file.name, cells, file.modified, headless=top.headless)

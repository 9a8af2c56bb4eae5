"""A CSV that was opened in an Excel with another separator, and saved again.

Excel then holds each line in one cell. It quotes that cell if it has quotes, and pads the lines with its own separator.
"""

import csv
import re
from itertools import islice

from engine.ingest.files.grid import understood

_SEPARATORS = ((";", ","), (",", ";"), ("\t", ","), ("\t", ";"))  # Excel's, and the file's own
_LINES_LOOKED_AT = 2_000


def excels_separator(head: str) -> str | None:
    """The separator that Excel wrapped around the file's own, if it did."""
    header, *lines = head.splitlines() or [""]
    for outer, inner in _SEPARATORS:
        line = _unwrapped(header, outer)
        names = _cells(line, inner)
        if outer in line or len(names) < 2 or not understood(names):
            continue
        whole = (_cells(line, inner) for line in islice(lines, _LINES_LOOKED_AT))
        if line != header or any(len(row) == 1 and len(_cells(row[0], inner)) == len(names) for row in whole):
            return outer
    return None


def as_first_saved(text: str, separator: str) -> str:
    return "\n".join(_unwrapped(line, separator) for line in re.split(r"\r\n?|\n", text))


def _unwrapped(line: str, separator: str) -> str:
    cell = rf'(?:"(?:[^"]|"")*+"|[^"{separator}]*+)'
    if re.fullmatch(rf"{cell}(?:{separator}{cell})*+", line):
        line = separator.join(_cells(line, separator))
    return line.rstrip(separator)


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator), [])

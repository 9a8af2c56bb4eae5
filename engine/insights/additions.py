"""What came with the latest addition of reviews."""

from datetime import datetime
from typing import NamedTuple

from engine.columns import ROW
from engine.source import Source

ADDITIONS = "additions"  # number, kind, at, files, new, updated, already_there; stored once anything has been added
UPDATES = "review_updates"  # addition, row, field
TOGETHER = "added_together"  # the kind of edit: an addition's number -> that of the first which came with it


class LatestAddition(NamedTuple):
    """`new` and `updated` are rows. An analysis of format 1 did not keep `at` and `files`.

    Exports that were added together count as one, from the addition `first` to `number`.
    """

    first: int
    number: int
    at: datetime | None
    files: list[str]
    new: list[int]
    updated: list[int]


def latest_addition(source: Source) -> LatestAddition | None:
    """The last export that was added to the first import, if any was. Filters and the screening do not apply."""
    if not source.has(ADDITIONS):
        number = int(source.query("SELECT max(added) AS number FROM reviews")["number"].item())
        return LatestAddition(number, number, None, [], _new(source, number), []) if number else None
    exports = source.query(f"SELECT number, \"at\", files FROM {ADDITIONS} WHERE kind = 'reviews' ORDER BY number")
    if len(exports) < 2:
        return None
    last, at = int(exports["number"].iloc[-1]), exports["at"].iloc[-1].to_pydatetime()
    together = exports[1:][exports["number"][1:] >= source.edits.get(TOGETHER).get(str(last), last)]
    numbers, files = together["number"].tolist(), [name for names in together["files"] for name in names]
    new = _new(source, numbers[0])
    sql = f"SELECT row FROM {UPDATES} WHERE list_contains($numbers, addition)"
    updated = source.query(sql, numbers=numbers)[ROW]
    return LatestAddition(numbers[0], last, at, files, new, sorted({*updated.tolist()} - {*new}))


def _new(source: Source, first: int) -> list[int]:
    return source.query("SELECT row FROM reviews WHERE added >= $first ORDER BY row", first=first)[ROW].tolist()

"""What came with the latest addition of reviews."""

from datetime import datetime
from typing import NamedTuple

from engine.columns import ROW
from engine.source import Source

ADDITIONS = "additions"  # number, kind, at, files, new, updated, already_there; stored once anything has been added
UPDATES = "review_updates"  # addition, row, field


class LatestAddition(NamedTuple):
    """`new` and `updated` are rows. An analysis of format 1 did not keep `at` and `files`."""

    number: int
    at: datetime | None
    files: list[str]
    new: list[int]
    updated: list[int]


def latest_addition(source: Source) -> LatestAddition | None:
    """The last export that was added to the first import, if any was. Filters and the screening do not apply."""
    if not source.has(ADDITIONS):
        number = int(source.query("SELECT max(added) AS number FROM reviews")["number"].item())
        return LatestAddition(number, None, [], _new(source, number), []) if number else None
    exports = source.query(f"SELECT number, \"at\", files FROM {ADDITIONS} WHERE kind = 'reviews' ORDER BY number")
    if len(exports) < 2:
        return None
    number, at, files = exports.iloc[-1]
    new = _new(source, int(number))
    updated = source.query(f"SELECT row FROM {UPDATES} WHERE addition = $number", number=int(number))[ROW]
    return LatestAddition(int(number), at.to_pydatetime(), list(files), new, sorted({*updated.tolist()} - {*new}))


def _new(source: Source, number: int) -> list[int]:
    return source.query("SELECT row FROM reviews WHERE added = $number ORDER BY row", number=number)[ROW].tolist()

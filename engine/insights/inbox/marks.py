"""Which reviews are new, and which the analyst has marked as handled."""

from datetime import date
from typing import NamedTuple

from engine.columns import RATING, ROW, TEXT
from engine.errors import UserError
from engine.insights.additions import ADDITIONS, UPDATES, latest_addition
from engine.source import Source

KIND = "review_handled"  # of edit, keyed by the review's row
MOST_NOTE_CHARACTERS = 1000

_BY_THE_GUEST = [TEXT, RATING]  # a reply, a vote or a newly exported column does not make a review new


class Handled(NamedTuple):
    day: str  # ISO
    note: str
    through: int  # the last addition at the time


def new_mark(source: Source, row: int, note: str | None) -> Handled:
    """To be stored under `KIND`. Marking a review again keeps its day, and its note unless another is given."""
    if source.query("SELECT row FROM reviews WHERE row = $row", row=int(row)).empty:
        raise UserError(f"This analysis has no review with the row {row}.")
    note = source.edits.get(KIND).get(str(row), {}).get("note", "") if note is None else checked_note(note)
    if standing := handled(source).get(row):
        return standing._replace(note=note)
    through = source.query(f"SELECT max(number) FROM {ADDITIONS}").iloc[0].item() if source.has(ADDITIONS) else 0
    return Handled(date.today().isoformat(), note, through)


def checked_note(note: str) -> str:
    if len(note := note.strip()) > MOST_NOTE_CHARACTERS:
        raise UserError(f"A note can have {MOST_NOTE_CHARACTERS:,} characters, and this one has {len(note):,}.")
    return note


def handled(source: Source) -> dict[int, Handled]:
    """By row. A review that its guest has edited since it was marked is open again."""
    marks = {int(row): Handled(**mark) for row, mark in source.edits.get(KIND).items()}
    edited = _last_edits(source, since=min(mark.through for mark in marks.values()) + 1) if marks else {}
    return {row: mark for row, mark in marks.items() if edited.get(row, 0) <= mark.through}


class Arrivals(NamedTuple):
    """The rows that the latest addition brought, however old their dates, and those that it showed to be edited."""

    new: list[int]
    edited: list[int]


def arrivals(source: Source) -> Arrivals:
    """Nothing is new in a first import."""
    if not (latest := latest_addition(source)):
        return Arrivals([], [])
    edited = _last_edits(source, since=latest.first)
    return Arrivals(latest.new, [row for row in latest.updated if row in edited])


def _last_edits(source: Source, *, since: int) -> dict[int, int]:
    """The last addition in which each review's guest had changed it."""
    if not source.has(UPDATES):
        return {}
    found = source.query(
        f"""
        SELECT row, max(addition) AS addition FROM {UPDATES}
        WHERE addition >= $since AND list_contains($fields, field::VARCHAR) GROUP BY row
        """,
        since=since,
        fields=_BY_THE_GUEST,
    )
    return dict(zip(found[ROW].tolist(), found["addition"].tolist(), strict=True))

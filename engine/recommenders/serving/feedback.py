"""What guests say while trying the recommender: a table of its own in the edits' SQLite file.

It stays apart from the reviews, and no stage reads it, until the analyst merges it.
"""

import json
import sqlite3
import uuid
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Any, Literal, NamedTuple, Protocol

import pandas as pd

from engine.columns import DATE, DATE_PRECISION, RATING, REVIEW_ID, SOURCE, USER_ID, VENUE_ID
from engine.errors import UserError
from engine.ingest.dataset import REVIEW_TYPES, VENUE_TYPES, Dataset, Report, conform
from engine.source import Source

Kind = Literal["rating", "choice", "profile"]
CHOICE_STARS = 4.0
SOURCE_NAME = "Aftertaste feedback"
_TABLE = """
    CREATE TABLE IF NOT EXISTS feedback (
        id TEXT PRIMARY KEY, at TEXT, user_id TEXT, kind TEXT, venue_id TEXT, stars REAL, detail TEXT
    )
"""


class Event(NamedTuple):
    """A rating has a venue and stars. A choice has a venue, and `detail["over"]` if another was passed over. A profile
    has `detail` alone: cuisines, price and city.
    """

    id: str
    at: str
    user_id: str
    kind: Kind
    venue_id: str | None
    stars: float | None
    detail: dict[str, Any]


class Database(Protocol):
    """The SQLite file of what people typed."""

    @property
    def exist(self) -> bool: ...

    def connection(self) -> AbstractContextManager[sqlite3.Connection]: ...


class Feedback:
    """A log, oldest first. Each entry is one INSERT, so tabs and processes that write at once lose nothing."""

    def __init__(self, source: Source, database: Database) -> None:
        self._source, self._database = source, database

    def add(self, user_id: str, kind: Kind, venue_id: str | None, stars: float | None, **detail: object) -> Event:
        """Used by `Guest`, which checks the values."""
        now = datetime.now().isoformat(timespec="seconds")
        event = Event(f"feedback-{uuid.uuid4().hex}", now, user_id, kind, venue_id, stars, detail)
        self._execute(_TABLE)
        self._execute("INSERT INTO feedback VALUES (?, ?, ?, ?, ?, ?, ?)", *event[:-1], json.dumps(detail))
        return event

    def events(self, user_id: str | None = None) -> list[Event]:
        """One guest's, or everyone's."""
        if not self._database.exist or not self._execute("SELECT 1 FROM sqlite_master WHERE name = 'feedback'"):
            return []
        rows = self._execute("SELECT * FROM feedback WHERE user_id = coalesce(?, user_id) ORDER BY rowid", user_id)
        return [Event(*row[:-1], json.loads(row[-1])) for row in rows]  # type: ignore[call-arg]

    def undo(self, event_id: str) -> None:
        if event_id in self.merged():
            raise UserError("That rating has been merged into the reviews, so it can no longer be undone.")
        if self.events():
            self._execute("DELETE FROM feedback WHERE id = ?", event_id)

    def merged(self) -> set[str]:
        """The ids of the ratings that are among the reviews."""
        return set(self._source.query("SELECT review_id FROM reviews WHERE source = $us", us=SOURCE_NAME)[REVIEW_ID])

    def table(self) -> pd.DataFrame:
        """Every event, for export: the fields of `Event`, with `detail` as JSON, and `merged`."""
        table = pd.DataFrame(self.events(), columns=list(Event._fields))
        return table.assign(
            at=pd.to_datetime(table["at"]),
            stars=table["stars"].astype(float),
            detail=[json.dumps(detail, ensure_ascii=False) if detail else None for detail in table["detail"]],
            merged=table["id"].isin(self.merged()),
        )

    def as_dataset(self) -> Dataset:
        """Each guest's latest rating of each venue, as reviews without text, less those already merged.

        To merge them, pass this to `engine.add_reviews`.
        """
        table, venues = self.table(), self._source.table("venues")
        latest = table[table["kind"] == "rating"].drop_duplicates([USER_ID, VENUE_ID], keep="last")
        waiting = latest[~latest["merged"] & latest[VENUE_ID].isin(venues[VENUE_ID])]
        reviews = waiting.rename(columns={"id": REVIEW_ID, "at": DATE, "stars": RATING})
        reviews = reviews[[REVIEW_ID, USER_ID, VENUE_ID, RATING, DATE]].assign(
            **{SOURCE: SOURCE_NAME, DATE_PRECISION: "day"}
        )
        return Dataset(
            conform(reviews, REVIEW_TYPES),
            conform(venues[venues[VENUE_ID].isin(reviews[VENUE_ID])], VENUE_TYPES),
            report=Report(rows=len(reviews), kept=len(reviews)),
        )

    def _execute(self, sql: str, *values: object) -> list[tuple[Any, ...]]:
        with self._database.connection() as connection:
            return connection.execute(sql, values).fetchall()


def stars_given(events: Iterable[Event], before: Mapping[str, float] | None = None) -> dict[str, float]:
    """Stars by venue id. The latest rating of a venue stands; a choice counts as liked, unless it is rated."""
    stars = dict(before or {})
    for event in events:
        if event.venue_id is not None:
            stars[event.venue_id] = event.stars or stars.get(event.venue_id, CHOICE_STARS)
    return stars

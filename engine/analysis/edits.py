"""What people type into an analysis: one SQLite file, which no stage writes."""

import json
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.errors import UserError

FILE_NAME = "edits.sqlite"
# How the kinds start that an erasure looks through. Their keys are a row, alone or before a colon, and a user id.
_OF_A_REVIEW, _OF_A_GUEST = "review_", ("guest_", "restored")


@dataclass(frozen=True)
class EditSnapshot:
    """The edits at one moment, so that a stage's output matches its key."""

    by_kind: dict[str, dict[str, Any]]

    def get(self, kind: str) -> dict[str, Any]:
        return self.by_kind.get(kind, {})


class Edits:
    """JSON values by kind and key, oldest first. Safe to use from several threads and processes."""

    def __init__(self, folder: Path, *, read_only: bool = False) -> None:
        self._path, self._read_only = folder / FILE_NAME, read_only

    @property
    def exist(self) -> bool:
        """Reading must not create the file: the folder may be read-only."""
        return self._path.exists()

    def get(self, kind: str) -> dict[str, Any]:
        return self.snapshot().get(kind)

    def set(self, kind: str, key: str, value: object) -> None:
        self.set_many(kind, {key: value})

    def set_many(self, kind: str, values: Mapping[str, object]) -> None:
        rows = [(kind, key, json.dumps(value)) for key, value in values.items()]
        with self.connection() as connection:
            connection.executemany("INSERT OR REPLACE INTO edits VALUES (?, ?, ?)", rows)

    def reviews_written_about(self) -> frozenset[int]:
        kinds = (edits for kind, edits in self.snapshot().by_kind.items() if kind.startswith(_OF_A_REVIEW))
        return frozenset(int(row) for edits in kinds for key in edits if (row := key.partition(":")[0]).isdecimal())

    def erase(self, *, rows: Collection[int], user_ids: Collection[str]) -> None:
        """Remove all that was typed about these reviews and guests, or by them, and rewrite the file without it."""
        reviews = {str(row) for row in rows}
        with self.connection() as connection:
            theirs = [
                (kind, key)
                for kind, key in connection.execute("SELECT kind, key FROM edits").fetchall()
                if (kind.startswith(_OF_A_REVIEW) and key.partition(":")[0] in reviews)
                or (kind.startswith(_OF_A_GUEST) and key in user_ids)
            ]
            connection.executemany("DELETE FROM edits WHERE kind = ? AND key = ?", theirs)
            if connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'feedback'").fetchone():
                connection.executemany("DELETE FROM feedback WHERE user_id = ?", [(each,) for each in user_ids])
            connection.commit()
            connection.execute("VACUUM")

    def remove(self, kind: str, key: str) -> None:
        with self.connection() as connection:
            connection.execute("DELETE FROM edits WHERE kind = ? AND key = ?", (kind, key))

    def snapshot(self) -> EditSnapshot:
        by_kind: dict[str, dict[str, Any]] = {}
        if self.exist:
            with self.connection() as connection:
                for kind, key, value in connection.execute("SELECT kind, key, value FROM edits ORDER BY rowid"):
                    by_kind.setdefault(kind, {})[key] = json.loads(value)
        return EditSnapshot(by_kind)

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """One transaction. Feedback keeps its own table in the same file."""
        if self._read_only and not self.exist:
            raise UserError("This analysis is open read-only, so nothing can be saved in it.")
        try:
            # A plain path: SQLite refuses the URI of a file on a Windows share.
            with closing(sqlite3.connect(self._path, timeout=30)) as connection, connection:
                connection.execute(f"PRAGMA query_only = {self._read_only}")
                connection.execute(
                    "CREATE TABLE IF NOT EXISTS edits (kind TEXT, key TEXT, value TEXT, PRIMARY KEY (kind, key))"
                )
                yield connection
        except sqlite3.Error as error:
            raise UserError(f"The edits in {self._path} cannot be read or saved: {error}.") from error

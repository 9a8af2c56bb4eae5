"""An analysis as a viewer sees it. Pages, searches and downloads all ask through here, and need no rules."""

import secrets
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

import duckdb
import pandas as pd
from filelock import FileLock

from engine.analysis.analysis import Analysis
from engine.analysis.edits import Edits, EditSnapshot
from engine.analysis.filters import EVERYTHING, Filter
from engine.analysis.manifest import Output
from engine.analysis.sharing.choices import Shown
from engine.analysis.sharing.redaction import Redaction, redaction
from engine.analysis.storage import digest
from engine.analysis.tables import OUR_COLUMNS, WITH_ALL_COLUMNS, Tables
from engine.columns import HEADLINE, REPLY, REVIEW_ID, TEXT, USER_ID, USER_NAME
from engine.errors import UserError
from engine.files import replacing
from engine.home import data_folder
from engine.insights.additions import ADDITIONS, UPDATES
from engine.mask import UNREAD, Mask
from engine.recommenders.serving.feedback import Database, Event, Feedback
from engine.source import Source
from engine.venue_groups import MERGED

HIDDEN_REPLY = "(not shared)"

_STAFF = "staff_mentions"
# Of the tables that come from the user's files. Any other may hold rows as they were, and is not there for a viewer.
_FROM_FILES = ("reviews", "venues", ADDITIONS, UPDATES, MERGED)
_LEARNED_PHRASES = {"topics": "name", "topic_words": "word", "learned_words": "word", "personality_phrases": "phrase"}


class ViewedAnalysis(Analysis):
    """Read-only, with guests under masked ids, people's names blanked, and otherwise only what is `shown`."""

    def __init__(self, folder: Path, only: Filter = EVERYTHING, *, shown: Shown) -> None:
        super().__init__(folder, only, read_only=True)
        self.shown, self._key = shown, _secret_key()
        self.edits = self.edits if shown.notes else _EditsWithoutNotes(folder, read_only=True)
        self.feedback = _MaskedFeedback(self, self.edits, Mask(self._key))

    @property
    def results_key(self) -> str:
        return digest(super().results_key, self.shown, self._key)

    @property
    def mask(self) -> Mask:
        return self._current_tables().mask

    def query(self, sql: str, /, **parameters: object) -> pd.DataFrame:
        return self._current_tables().query(sql, **parameters)

    def _current_tables(self) -> "_ViewedTables":
        tables, paths = self._tables, self._table_paths()
        reader = self.manifest.stages.get("reader")
        if reader and reader.state != "skipped" and _STAFF not in paths and not self.shown.staff_names:
            raise UserError(
                "This analysis opens to viewers once its reviews have been read for names. Try again later."
            )
        if not isinstance(tables, _ViewedTables) or tables.paths != paths:
            tables = self._tables = _ViewedTables(
                paths, self.only, self.shown, self._key, reader.output if reader else None
            )
        return tables

    def _table_paths(self) -> dict[str, Path]:
        private = set(self.manifest.dataset.tables) - set(_FROM_FILES)
        return {name: path for name, path in super()._table_paths().items() if name not in private}

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise UserError("Only an analyst can see the files as they were read.")

    report = additions = property(_refuse)
    versions = updates = _refuse


class _ViewedTables(Tables):
    def __init__(self, paths: dict[str, Path], only: Filter, shown: Shown, key: str, read: Output | None) -> None:
        super().__init__(paths, only)
        self._shown, self._ids, self._read = shown, Mask(key), read

    @cached_property
    def mask(self) -> Mask:
        return Mask(self._ids.key, self._redaction.staff)

    @property
    def _redaction(self) -> Redaction:
        return redaction(self.paths["reviews"], None if self._shown.staff_names else self.paths.get(_STAFF))

    def _stored(self, name: str) -> duckdb.DuckDBPyRelation:
        table = super()._stored(name)
        if name in WITH_ALL_COLUMNS:
            allowed = (*OUR_COLUMNS[name], *self._shown.columns)
            table = table.project(", ".join(_quoted(column) for column in table.columns if column in allowed))
        if USER_ID in table.columns:
            table = table.project(f"* REPLACE ({self._ids.id_sql(USER_ID)} AS {USER_ID})")
        if USER_NAME in table.columns:
            table = table.project(f"* REPLACE (NULL::VARCHAR AS {USER_NAME})")
        if name == "reviews":
            return self._redacted(table)
        if name == _STAFF and not self._shown.staff_names:
            return table.limit(0)
        if (column := _LEARNED_PHRASES.get(name)) and self.mask.names:
            frame = table.df()
            return self._held(f"masked_{name}", frame.assign(**{column: self.mask.phrases(frame[column])}))
        return table

    def _redacted(self, reviews: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
        blanked = self._held("blanked_texts", self._redaction.texts)
        values = {field: f"coalesce(b.{field}::VARCHAR, r.{field})" for field in (TEXT, HEADLINE, REPLY)}
        if self._read and not self._shown.staff_names:
            unread = self._unread(self._read)
            values = {
                field: f"if(r.{field} IS NOT NULL AND ({unread}), '{UNREAD}', {value})"
                for field, value in values.items()
            }
        values[REVIEW_ID] = self._ids.id_sql(f"r.{REVIEW_ID}")  # a site's id may be an address that holds the name
        if not self._shown.replies:
            values[REPLY] = f"CASE WHEN r.{REPLY} IS NOT NULL THEN '{HIDDEN_REPLY}' END"
        replaced = ", ".join(f"{value} AS {column}" for column, value in values.items())
        joined = reviews.set_alias("r").join(blanked.set_alias("b"), "r.row = b.row", how="left")
        return joined.project(f"r.* REPLACE ({replaced})")

    def _unread(self, read: Output) -> str:
        """SQL for the reviews that were added or rewritten after staff were last looked for."""
        added = f"r.row >= {read.learned_from}"
        if UPDATES not in self.paths:
            return added
        later = super()._stored(UPDATES).filter(f"addition > {read.through} AND field IN {(TEXT, HEADLINE)}")
        rewritten = ", ".join(str(row) for (row,) in later.project("row").fetchall())
        return f"{added} OR r.row IN ({rewritten})" if rewritten else added

    def _held(self, name: str, frame: pd.DataFrame) -> duckdb.DuckDBPyRelation:
        if name not in self._views:
            self._connection.from_df(frame).create(name)
            self._views.add(name)
        return self._connection.table(name)


class _EditsWithoutNotes(Edits):
    """An edit of any kind keeps what the analyst wrote freely under "note"."""

    def snapshot(self) -> EditSnapshot:
        snapshot = super().snapshot()
        for edits in snapshot.by_kind.values():
            for edit in edits.values():
                if isinstance(edit, dict) and "note" in edit:
                    edit["note"] = ""
        return snapshot


class _MaskedFeedback(Feedback):
    def __init__(self, source: Source, database: Database, mask: Mask) -> None:
        super().__init__(source, database)
        self._mask = mask

    def events(self, user_id: str | None = None) -> list[Event]:
        masked = (event._replace(user_id=self._mask.guest_id(event.user_id)) for event in super().events())
        return [event for event in masked if user_id in (None, event.user_id)]


def _quoted(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'


def _secret_key() -> str:
    """One for this computer, so that a guest keeps their made-up name from one day to the next."""
    path = data_folder() / "viewers.key"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            with replacing(path) as draft:
                draft.write_bytes(secrets.token_bytes(16))
    return path.read_bytes().hex()

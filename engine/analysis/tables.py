"""SQL over Parquet tables."""

import re
import threading
from functools import cached_property
from pathlib import Path

import duckdb
import pandas as pd

from engine.analysis.filters import Filter
from engine.analysis.storage import is_intact
from engine.columns import ADDED, REVIEW_COLUMNS, ROW, VENUE_COLUMNS
from engine.errors import Damaged
from engine.files import DRAFT
from engine.insights.problems import tallies

FILTERED = "filtered"  # the view of the `reviews` that pass the filter, screened out or not
KEPT = "kept"  # the view of `reviews` without what the screening and the filter leave out
_NARROWING = {FILTERED: "reviews", tallies.KEPT_TOTALS: tallies.TABLE}
# A file's other columns can have any name, and would make any join ambiguous. So only these two views hold them.
WITH_ALL_COLUMNS = {"reviews": "full_reviews", "venues": "full_venues"}
_STORED_AS = {view: table for table, view in WITH_ALL_COLUMNS.items()}
OUR_COLUMNS = {"reviews": (ROW, *REVIEW_COLUMNS, ADDED), "venues": VENUE_COLUMNS}


class Tables:
    """Named Parquet files. Each becomes a view when a query first mentions it. Safe to share between threads."""

    def __init__(self, paths: dict[str, Path], only: Filter) -> None:
        self.paths, self._only = paths, only
        self._views: set[str] = set()
        self._lock = threading.Lock()
        self._connection = duckdb.connect(config={"autoinstall_known_extensions": False})
        self._connection.execute("SET GLOBAL parquet_metadata_cache = true")  # the files never change

    def query(self, sql: str, /, **parameters: object) -> pd.DataFrame:
        return self.run(sql, parameters)

    def run(self, sql: str, parameters: dict[str, object], *, by_arrow: bool = False) -> pd.DataFrame:
        try:
            with self._lock:
                for name in set(re.findall(r"\w+", sql)) & {*self.paths, *_STORED_AS, *_NARROWING, KEPT}:
                    self._open(name)
                cursor = self._connection.cursor()
            with cursor:
                if by_arrow:
                    return cursor.sql(sql, params=parameters).to_arrow_table().to_pandas(use_threads=False)
                return cursor.execute(sql, parameters).df()
        except duckdb.Error as error:
            for folder in {path.parent for path in self.paths.values() if not path.parent.name.startswith(DRAFT)}:
                if not is_intact(folder):
                    raise Damaged(
                        f"A table in {folder} is missing or damaged. Updating the analysis makes it again."
                    ) from error
            raise

    def _open(self, name: str) -> None:
        if name in self._views:
            return
        if name in _NARROWING:
            for table in {_NARROWING[name], "venues"} & self.paths.keys():
                self._open(table)
            self._connection.execute(f"CREATE VIEW {name} AS SELECT * FROM {_NARROWING[name]} WHERE {self._condition}")
        elif name == KEPT:
            for table in (FILTERED, *({"left_out"} & self.paths.keys())):
                self._open(table)
            without = "ANTI JOIN left_out USING (row)" if "left_out" in self.paths else ""
            self._connection.execute(f"CREATE VIEW {KEPT} AS SELECT * FROM {FILTERED} {without}")
        else:
            stored = self._stored(_STORED_AS.get(name, name))
            stored.project(", ".join(OUR_COLUMNS.get(name, "*"))).create_view(name)
        self._views.add(name)

    @cached_property
    def _condition(self) -> str:
        return self._only.condition(self._connection)

    def _stored(self, name: str) -> duckdb.DuckDBPyRelation:
        return self._connection.read_parquet(str(self.paths[name]), hive_partitioning=False)

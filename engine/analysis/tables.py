"""SQL over Parquet tables."""

import re
import threading
from pathlib import Path

import duckdb
import pandas as pd

from engine.errors import UserError

KEPT = "kept"  # the view of `reviews` without what the screening left out


class Tables:
    """Named Parquet files. Each becomes a view when a query first mentions it. Safe to share between threads."""

    def __init__(self, paths: dict[str, Path]) -> None:
        self.paths = paths
        self._views: set[str] = set()
        self._lock = threading.Lock()
        self._connection = duckdb.connect(config={"autoinstall_known_extensions": False})

    def query(self, sql: str, /, **parameters: object) -> pd.DataFrame:
        with self._lock:
            for name in set(re.findall(r"\w+", sql)) & {*self.paths, KEPT}:
                self._open(name)
            cursor = self._connection.cursor()
        with cursor:
            return cursor.execute(sql, parameters).df()

    def _open(self, name: str) -> None:
        if name in self._views:
            return
        if name == KEPT:
            screened = "left_out" in self.paths
            for table in ("reviews", "left_out") if screened else ("reviews",):
                self._open(table)
            without = "ANTI JOIN left_out USING (row)" if screened else ""
            self._connection.execute(f"CREATE VIEW {KEPT} AS SELECT * FROM reviews {without}")
        else:
            try:
                self._connection.read_parquet(str(self.paths[name]), hive_partitioning=False).create_view(name)
            except (duckdb.IOException, duckdb.InvalidInputException) as error:
                raise UserError(f"The table “{name}” is missing or damaged: {self.paths[name]}") from error
        self._views.add(name)

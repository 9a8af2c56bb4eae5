"""An analysis that seems to hold only some of its reviews."""

from pathlib import Path

import duckdb
import pandas as pd

from engine.analysis.context import Context
from engine.analysis.filters import EVERYTHING
from engine.analysis.manifest import Manifest, Output
from engine.analysis.results import Results
from engine.analysis.tables import Tables
from engine.columns import ROW, VENUE_ID


class Excerpt(Results):
    """What a stage reads, cut down in every table to the `reviews` (row, venue_id) and their venues."""

    def __init__(self, context: Context, reviews: pd.DataFrame) -> None:
        super().__init__(context.root)
        self._context, self.edits = context, context.edits
        self._tables = _ExcerptTables(self._table_paths(), reviews[[ROW, VENUE_ID]])

    @property
    def manifest(self) -> Manifest:
        return self._context.manifest

    def _outputs(self) -> dict[str, Output]:
        return self._context._outputs()


class _ExcerptTables(Tables):
    def __init__(self, paths: dict[str, Path], reviews: pd.DataFrame) -> None:
        super().__init__(paths, EVERYTHING)
        self._connection.from_df(reviews).create("excerpt")

    def _stored(self, name: str) -> duckdb.DuckDBPyRelation:
        table, key = super()._stored(name), VENUE_ID if name == "venues" else ROW
        return table.filter(f"{key} IN (SELECT {key} FROM excerpt)") if key in table.columns else table

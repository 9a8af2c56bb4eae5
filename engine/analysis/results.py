"""Reading what stages wrote. Both an open analysis and a running stage read through this."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from engine.analysis.filters import EVERYTHING, Filter
from engine.analysis.manifest import Manifest, Output
from engine.analysis.storage import digest, table_path
from engine.analysis.tables import KEPT, WITH_ALL_COLUMNS, Tables
from engine.columns import ROW
from engine.errors import UserError
from engine.ingest.dataset import Report
from engine.insights.additions import UPDATES
from engine.mask import NO_MASK, Mask

REPORT_FILE = "report.json"


@lru_cache(maxsize=32)  # every query asks, and paths are slow to join
def _paths(root: Path, folders: tuple[tuple[str, ...], ...]) -> dict[str, Path]:
    return {name: table_path(root / folder, name) for folder, *tables in folders for name in tables}


class Results(ABC):
    def __init__(self, root: Path, only: Filter = EVERYTHING) -> None:
        self.root, self.only = root, only
        self._tables: Tables | None = None

    @property
    @abstractmethod
    def manifest(self) -> Manifest: ...

    @property
    def mask(self) -> Mask:
        return NO_MASK

    @property
    def results_key(self) -> str:
        """Changes whenever a table does."""
        return digest([output.folder for output in (self.manifest.dataset, *self.manifest.outputs().values())])

    def _outputs(self) -> dict[str, Output]:
        return self.manifest.outputs()

    def _table_paths(self) -> dict[str, Path]:
        outputs = (self.manifest.dataset, *self._outputs().values())
        return dict(_paths(self.root, tuple((output.folder, *output.tables) for output in outputs)))

    @property
    def table_names(self) -> list[str]:
        return list(self._table_paths())

    @property
    def report(self) -> Report:
        """How the files were read."""
        return Report.model_validate_json((self.root / self.manifest.dataset.folder / REPORT_FILE).read_bytes())

    def has(self, table: str) -> bool:
        return table == KEPT or table in self._table_paths()

    def table(self, name: str) -> pd.DataFrame:
        if not self.has(name):
            raise UserError(f"This analysis has no table “{name}”. It has: {', '.join(self.table_names)}.")
        return self.query(
            f'SELECT * FROM "{WITH_ALL_COLUMNS.get(name, name)}"' + (" ORDER BY row" if name == KEPT else "")
        )

    def query(self, sql: str, /, **parameters: object) -> pd.DataFrame:
        """Run DuckDB SQL over the tables. Values go in as `$name` parameters."""
        return self._opened().query(sql, **parameters)

    def _opened(self) -> Tables:
        tables, paths = self._tables, self._table_paths()
        if tables is None or tables.paths != paths:
            tables = self._tables = Tables(paths, self.only)
        return tables

    def recall(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Only the dashboard's analyses remember anything."""
        return function(self, *args, **kwargs)

    def unseen_by(self, output: Output) -> list[int]:
        """The rows that were added, or changed in more than their reply, after `output` was last made afresh."""
        added = self.query("SELECT row FROM reviews WHERE row >= $first", first=output.learned_from)[ROW].tolist()
        if not self.has(UPDATES):
            return added
        sql = f"SELECT row FROM {UPDATES} WHERE addition > $through AND field != 'reply'"
        return sorted({*added, *self.query(sql, through=output.through)[ROW].tolist()})

    def ran(self, stage: str) -> bool:
        """Whether the stage has results to read."""
        return stage in self._outputs()

    def up_to_date(self, stage: str) -> bool:
        """Whether its results are of the reviews and the earlier stages as they are now."""
        return self.ran(stage) and self.manifest.stages[stage].state == "done"

    def folder_of(self, stage: str) -> Path:
        return self.root / self._output(stage).folder

    def batches_of(self, stage: str) -> list[Path]:
        return [self.root / name for name in self._output(stage).batches]

    def model(self, stage: str) -> Path:
        """The folder of the model that a text stage fitted."""
        model = self._output(stage).model
        if model is None:
            raise LookupError(f"{stage} fits no model")
        return self.root / model

    def _output(self, stage: str) -> Output:
        if output := self._outputs().get(stage):
            return output
        record = self.manifest.stages.get(stage)
        why = record.reason if record and record.state in ("skipped", "failed") else "It has not run yet."
        raise UserError(f"This analysis has no results for “{stage}”. {why}")

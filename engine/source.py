"""What a statistic or a model may read. An open analysis and a running stage both provide it."""

from pathlib import Path
from typing import Any, Protocol

import pandas as pd

from engine.mask import Mask
from engine.periods import Period


class EditReader(Protocol):
    def get(self, kind: str) -> dict[str, Any]: ...


class Narrowing(Protocol):
    @property
    def days(self) -> Period | None: ...


class Source(Protocol):
    root: Path

    @property
    def results_key(self) -> str:
        """Changes whenever a table does."""

    @property
    def only(self) -> Narrowing: ...

    @property
    def edits(self) -> EditReader: ...

    @property
    def mask(self) -> Mask:
        """Queries apply it by themselves. Guests' ids and words that come from a model's files need it applied."""

    def query(self, sql: str, /, **parameters: object) -> pd.DataFrame: ...

    def table(self, name: str) -> pd.DataFrame: ...

    def has(self, table: str) -> bool: ...

    def ran(self, stage: str) -> bool: ...

    def up_to_date(self, stage: str) -> bool: ...

    def model(self, stage: str) -> Path: ...

    def batches_of(self, stage: str) -> list[Path]: ...

    def folder_of(self, stage: str) -> Path: ...

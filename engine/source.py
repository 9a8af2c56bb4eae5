"""What a statistic or a model may read. An open analysis and a running stage both provide it."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

import pandas as pd

from engine.mask import Mask
from engine.periods import Period

Figure = TypeVar("Figure", bound=Callable[..., Any])


class EditReader(Protocol):
    def get(self, kind: str) -> dict[str, Any]: ...


class Narrowing(Protocol):
    @property
    def days(self) -> Period | None: ...

    @property
    def sources(self) -> tuple[str, ...]: ...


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

    def recall(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """`function(self, ...)`, or a copy of what it last gave for these tables, edits and filters."""

    def table(self, name: str) -> pd.DataFrame: ...

    def has(self, table: str) -> bool: ...

    def ran(self, stage: str) -> bool: ...

    def up_to_date(self, stage: str) -> bool: ...

    def model(self, stage: str) -> Path: ...

    def batches_of(self, stage: str) -> list[Path]: ...

    def folder_of(self, stage: str) -> Path: ...


def recalled(function: Figure) -> Figure:
    """For a function of a source that many others call, and that does much beyond its queries."""

    @wraps(function)
    def recall(source: Source, /, *args: Any, **kwargs: Any) -> Any:
        return source.recall(function, *args, **kwargs)

    return cast(Figure, recall)

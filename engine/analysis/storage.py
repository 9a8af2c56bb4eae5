"""Writing to an analysis folder so that a reader sees all of a result or none of it."""

import hashlib
import json
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic_core import to_jsonable_python

from engine.files import draft_of

if TYPE_CHECKING:
    import pandas as pd

# DuckDB reads row groups in parallel, and skips those that a condition rules out.
PARQUET: dict[str, Any] = {"compression": "zstd", "row_group_size": 61_440}
_CHECKSUMS = "checksums.json"


def digest(*parts: object) -> str:
    """A short stable hash of JSON-like values and settings."""
    return hashlib.sha256(json.dumps(to_jsonable_python(parts), sort_keys=True).encode()).hexdigest()[:16]


@contextmanager
def appearing(target: Path) -> Iterator[Path]:
    """A folder to fill, which becomes `target` by one rename if the block succeeds."""
    draft = draft_of(target)
    draft.mkdir(parents=True)
    try:
        yield draft
        (draft / _CHECKSUMS).write_text(json.dumps(_checksums(draft)), encoding="utf-8")
        if not target.exists():  # if it does, it has the same content: its name is the hash of its inputs
            draft.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def is_intact(folder: Path) -> bool:
    """Whether a folder that appeared still holds exactly what was written."""
    try:
        return json.loads((folder / _CHECKSUMS).read_bytes()).items() <= _checksums(folder).items()
    except (OSError, ValueError):
        return False


def _checksums(folder: Path) -> dict[str, int]:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.name != _CHECKSUMS)
    return {path.relative_to(folder).as_posix(): zlib.crc32(path.read_bytes()) for path in files}


def table_path(folder: Path, name: str) -> Path:
    return folder / f"{name}.parquet"


def write_table(folder: Path, name: str, frame: "pd.DataFrame") -> None:
    frame.to_parquet(table_path(folder, name), index=False, **PARQUET)

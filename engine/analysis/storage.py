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
    import pyarrow as pa

# DuckDB reads row groups in parallel, and skips those that a condition rules out.
PARQUET: dict[str, Any] = {"compression": "zstd", "row_group_size": 61_440}
_SAMPLE = 2_000  # rows
_BLOCK = 2**18  # bytes, which stay in the processor's cache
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
    return {path.relative_to(folder).as_posix(): _checksum(path) for path in files}


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(_BLOCK):
            checksum = zlib.crc32(block, checksum)
    return checksum


def table_path(folder: Path, name: str) -> Path:
    return folder / f"{name}.parquet"


def write_table(folder: Path, name: str, frame: "pd.DataFrame | pa.Table") -> None:
    """Values that seldom repeat get no dictionary, and such fractions no compression: they cost and save nothing."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    table = frame if isinstance(frame, pa.Table) else pa.Table.from_pandas(frame, preserve_index=False, nthreads=1)
    options = PARQUET
    if len(table) > _SAMPLE and not any(pa.types.is_nested(field.type) for field in table.schema):
        sample = table.slice(len(table) // 2 - _SAMPLE // 2, _SAMPLE)
        varied = {field.name: field.type for field in table.schema if len(sample[field.name].unique()) > 0.9 * _SAMPLE}
        raw = {name: "none" for name, kind in varied.items() if pa.types.is_float32(kind)}
        options = PARQUET | {
            "use_dictionary": [name for name in table.column_names if name not in varied],
            "compression": dict.fromkeys(table.column_names, PARQUET["compression"]) | raw,
        }
    pq.write_table(table, table_path(folder, name), **options)

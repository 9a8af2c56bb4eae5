"""Saving a model's learned state in formats that hold no code."""

from dataclasses import Field, dataclass, fields
from pathlib import Path
from types import UnionType
from typing import Any, Self, get_args, get_type_hints

import numpy as np
import pandas as pd
from scipy import sparse

FILE_NAME = "file_name"
"""In a field's metadata: its name in the stored format, where that is not its own."""


@dataclass(frozen=True)
class Stored:
    """Base of a dataclass whose fields are arrays, sparse matrices, frames, bytes or other `Stored` objects."""

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for field in fields(self):
            _write(getattr(self, field.name), folder / _file_name(field))

    @classmethod
    def load(cls, folder: Path) -> Self:
        types = get_type_hints(cls)
        return cls(**{field.name: _read(types[field.name], folder / _file_name(field)) for field in fields(cls)})


def _file_name(field: Field[Any]) -> str:
    return str(field.metadata.get(FILE_NAME, field.name))


def _write(value: Any, path: Path) -> None:
    match value:
        case None:
            pass
        case Stored():
            value.save(path)
        case pd.DataFrame():
            value.to_parquet(path.with_suffix(".parquet"), index=False)
        case sparse.csr_array():
            sparse.save_npz(path.with_suffix(".npz"), value, compressed=False)
        case bytes():
            path.with_suffix(".ubj").write_bytes(value)
        case _:
            np.save(path.with_suffix(".npy"), value, allow_pickle=False)


def _read(kind: Any, path: Path) -> Any:
    if isinstance(kind, UnionType):  # a `Stored` part that may be None
        return _read(get_args(kind)[0], path) if path.exists() else None
    if issubclass(kind, Stored):
        return kind.load(path)
    if kind is pd.DataFrame:
        return pd.read_parquet(path.with_suffix(".parquet"))
    if kind is sparse.csr_array:
        return sparse.load_npz(path.with_suffix(".npz"))
    if kind is bytes:
        return path.with_suffix(".ubj").read_bytes()
    array = np.load(path.with_suffix(".npy"), allow_pickle=False)
    return array if kind is np.ndarray else kind(array)

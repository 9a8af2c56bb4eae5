"""Tables that share a header, taken together, so that roles and date order are decided once for all of them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from engine.ingest.files.load import load_tables
from engine.ingest.files.table import BrokenRow, Table
from engine.ingest.files.unpack import Unpacker
from engine.ingest.roles.assign import sample_columns
from engine.ingest.roles.evidence import Column


@dataclass
class Layout:
    """The rows of all tables with one header. `files` and `lines` say where each row of `cells` came from."""

    cells: pd.DataFrame
    files: pd.Series
    lines: pd.Series
    modified: dict[str, date]
    broken: list[tuple[str, BrokenRow]]
    headless: bool
    given_as_venues: bool
    encodings: dict[str, str]

    @property
    def title(self) -> str:
        first, *others = self.modified
        return f"{first} and {len(others)} more" if others else first

    @property
    def signature(self) -> str:
        names = sorted(name.casefold() for name in self.cells.columns)
        return hashlib.sha256("\n".join(names).encode()).hexdigest()[:16]

    @cached_property
    def sample(self) -> list[Column]:
        return sample_columns(self.cells, self.files)

    def column_called(self, name: str) -> str | None:
        return next((column for column in self.cells.columns if column.casefold() == name.strip().casefold()), None)


@dataclass
class Upload:
    """Everything that the user gave. `passed_over` names the files that hold no rows or are not data."""

    layouts: list[Layout]
    passed_over: list[str]


def load_upload(files: Sequence[Path], venues: Sequence[Path] = (), encoding: str | None = None) -> Upload:
    unpacker = Unpacker()
    layouts, empty = [], []
    for paths, given_as_venues in ((files, False), (venues, True)):
        tables = []
        for file in unpacker.files(
            list(dict.fromkeys(path for path in paths if given_as_venues or path not in venues))
        ):
            with_rows = [table for table in load_tables(file, encoding) if len(table.cells)]
            tables += with_rows
            empty += [] if with_rows else [file.name]
        layouts += [_joined(group, given_as_venues) for group in _by_header(tables)]
    return Upload(layouts, empty + unpacker.passed_over)


def _by_header(tables: list[Table]) -> list[list[Table]]:
    """Group tables with the same columns. A page of JSON may lack some, if none of its rows has them."""
    headers = sorted({(frozenset(table.cells.columns), table.sparse) for table in tables}, key=_widest_first)
    groups: dict[frozenset[str], list[Table]] = {}
    for table in tables:
        own = frozenset(table.cells.columns)
        wider = (names for names, sparse in headers if sparse and own < names and 2 * len(own) > len(names))
        groups.setdefault(next(wider, own) if table.sparse else own, []).append(table)
    return list(groups.values())


def _widest_first(header: tuple[frozenset[str], bool]) -> tuple[int, list[str]]:
    return -len(header[0]), sorted(header[0])


def _joined(tables: list[Table], given_as_venues: bool) -> Layout:
    cells = pd.concat([table.cells for table in tables]).astype("str")
    codes, names = pd.factorize(pd.Series([table.name for table in tables], dtype="str"))
    files = pd.Categorical.from_codes(np.repeat(codes, [len(table.cells) for table in tables]), names)
    return Layout(
        cells=cells.reset_index(drop=True),
        files=pd.Series(files),
        lines=pd.Series(cells.index),
        modified={table.name: table.modified for table in tables},
        broken=[(table.name, row) for table in tables for row in table.broken],
        headless=tables[0].headless,
        given_as_venues=given_as_venues,
        encodings={table.name: table.encoding for table in tables if table.encoding},
    )

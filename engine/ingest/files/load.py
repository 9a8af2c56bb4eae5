"""Any supported file as tables. The format is told from the content, since extensions often lie."""

import codecs
import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from engine.errors import UserError
from engine.ingest import limits
from engine.ingest.files.decoding import as_utf8, encoding_of
from engine.ingest.files.delimited import read_delimited
from engine.ingest.files.flatten import flatten
from engine.ingest.files.records import read_json
from engine.ingest.files.table import File, Table, to_cells
from engine.ingest.files.workbook import read_workbook
from engine.ingest.values.strings import from_arrow

FORMATS = "CSV, TSV, text, Excel, OpenDocument, JSON, JSON lines and Parquet, also in zip or gzip"


def load_tables(file: File, encoding: str | None = None) -> list[Table]:
    """`encoding` is that of a text file, where the user gave it."""
    if file.data.startswith(b"PAR1"):
        return [_read_parquet(file)]
    if file.data.startswith((b"PK", b"\xd0\xcf\x11\xe0")) and not file.data[2:4].isalnum():
        return read_workbook(file)
    found = encoding or encoding_of(file.name, file.data)
    if found is None:
        raise _unsupported(file)
    utf8 = file.data if found == "utf-8" and not encoding else as_utf8(file.data, found)
    named = None if found.lower().startswith("utf") or file.data.isascii() else found
    return [replace(table, encoding=named) for table in _read_text(file, utf8.removeprefix(codecs.BOM_UTF8))]


def _read_text(file: File, utf8: bytes) -> list[Table]:
    start = utf8[:1000].lstrip()
    if not start:
        return []
    if re.match(rb"(?i)<(?:!doctype|html|\?xml|table)|%PDF|\{\\rtf", start):
        raise _unsupported(file)
    if re.match(rb'\{\s*["\'}]|\[\s*[\[{"\]]', start) or re.search(r"(?i)\.(nd)?jsonl?$", file.name):
        return read_json(file, utf8.decode(errors="replace"))
    return [read_delimited(file, utf8)]


def _unsupported(file: File) -> UserError:
    return UserError(f"{file.name} is not a table of reviews. Aftertaste reads {FORMATS}.")


def _written(column: pa.ChunkedArray) -> pd.Series:
    """A typed column as strings; empty if it holds bytes that are no text, such as images."""
    if pa.types.is_floating(column.type):
        with suppress(pa.ArrowInvalid):  # pandas stores ids as floats once one is missing
            column = column.cast(pa.int64())
    try:
        return from_arrow(column)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return from_arrow(pa.nulls(len(column)))


def _within_limit(file: File, parquet: pyarrow.parquet.ParquetFile) -> pa.Table:
    """Counted while reading: a text that is repeated is stored once, so the file's own sizes can say far too little."""
    allowed = min(limits.UNPACKED_BYTES, max(limits.SMALL_PARQUET_BYTES, limits.PACKING_RATIO * len(file.data)))
    groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
    declared, size, batches = sum(group.total_byte_size for group in groups), 0, []
    for batch in parquet.iter_batches(8192) if declared <= allowed else ():
        batches.append(batch)
        if (size := size + batch.nbytes) > allowed:
            break
    if max(declared, size) > allowed:
        raise UserError(f"{file.name} unpacks to more than {allowed / 1e6:,.0f} MB, which is the limit for its size.")
    return pa.Table.from_batches(batches, parquet.schema_arrow)


def _read_parquet(file: File) -> Table:
    try:
        table = _within_limit(file, pyarrow.parquet.ParquetFile(pa.BufferReader(file.data)))
    except (pa.ArrowException, OSError) as error:
        raise UserError(f"{file.name} is damaged or incomplete: it cannot be read as Parquet ({error}).") from error
    columns: dict[str, pd.Series] = {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        if pa.types.is_nested(column.type):
            columns.update(flatten(file.name, column.to_pylist(), (name,)))
        elif not name.startswith("__index_level_"):
            columns[name] = _written(column)
    cells = to_cells(file.name, columns, list(columns.values()), np.arange(1, table.num_rows + 1))
    return Table(file.name, cells, file.modified)

"""Excel and OpenDocument workbooks: one table a sheet."""

import io
import re
import zipfile
import zlib
from datetime import date, datetime, time

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
)
from xlsxwriter.utility import xl_cell_to_rowcol

from engine.errors import UserError
from engine.ingest import limits
from engine.ingest.files.grid import table_from_rows
from engine.ingest.files.table import File, Table

_LAST_CELL = re.compile(r'dimension ref="[A-Z]+\d+:([A-Z]{1,3}(\d{1,7}))"')


def read_workbook(file: File) -> list[Table]:
    try:
        _check_extent(file)
        with CalamineWorkbook.from_filelike(io.BytesIO(file.data)) as workbook:
            names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            sheets = {name: _rows(workbook, name) for name in names}
    except PasswordError as error:
        raise UserError(f"{file.name} is protected by a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise UserError(f"{file.name} is damaged, protected or not a workbook ({error}).") from error
    sheets = {name: rows for name, rows in sheets.items() if rows}
    return [
        table_from_rows(file, f"{file.name}/{name}" if len(sheets) > 1 else file.name, sheets[name]) for name in sheets
    ]


def _check_extent(file: File) -> None:
    """A sheet is read as one block from its first cell to its last, however little lies between them."""
    if not zipfile.is_zipfile(io.BytesIO(file.data)):
        return
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        for member in archive.infolist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
                with archive.open(member) as sheet:
                    last = _LAST_CELL.search(sheet.read(2_000).decode(errors="ignore"))
                cells = (xl_cell_to_rowcol(last[1])[1] + 1) * int(last[2]) if last else 0
                if last and cells > max(limits.EMPTY_CELLS, member.file_size):
                    raise UserError(
                        f"A sheet of {file.name} reaches to {last[1]}: {cells:,} cells, nearly all empty. "
                        "Delete the rows below the table and the columns beside it, and save it again."
                    )


def _rows(workbook: CalamineWorkbook, name: str) -> dict[int, list[str]]:
    """A sheet's filled rows, by line. A cell merged down a column, such as a restaurant's name, holds for each row."""
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:  # OpenDocument
        sheet, merged = workbook.get_sheet_by_name(name, load_merged_cells=False), []
    margin = [""] * (sheet.start[1] if sheet.start else 0)
    filled = ((line, row) for line, row in enumerate(sheet.iter_rows(), 1) if row.count("") < len(row))
    rows = {line: [*margin, *map(_written, row)] for line, row in filled}
    for (top, left), (bottom, right) in merged:
        if left == right and top + 1 in rows:
            for line in filter(rows.__contains__, range(top + 2, bottom + 2)):
                rows[line][left : left + 1] = rows[top + 1][left : left + 1]
    return rows


def _written(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, date | datetime | time):
        return value.isoformat()
    return str(value)

"""Excel and OpenDocument workbooks: one table a sheet."""

import io
from datetime import date, datetime, time

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
)

from engine.errors import UserError
from engine.ingest.files.grid import table_from_rows
from engine.ingest.files.table import File, Table


def read_workbook(file: File) -> list[Table]:
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(file.data)) as workbook:
            names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            sheets = {name: _rows(workbook, name) for name in names}
    except PasswordError as error:
        raise UserError(f"{file.name} is protected by a password. Save a copy without one.") from error
    except CalamineError as error:
        raise UserError(f"{file.name} is damaged, protected or not a workbook ({error}).") from error
    sheets = {name: rows for name, rows in sheets.items() if rows}
    return [
        table_from_rows(file, f"{file.name}/{name}" if len(sheets) > 1 else file.name, sheets[name]) for name in sheets
    ]


def _rows(workbook: CalamineWorkbook, name: str) -> list[list[str]]:
    """A sheet's cells. One that is merged down a column, such as a restaurant's name, holds for each of its rows."""
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:  # OpenDocument
        sheet, merged = workbook.get_sheet_by_name(name, load_merged_cells=False), []
    rows = [[_written(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, right) in merged:
        for row in rows[top + 1 : bottom + 1] if left == right else []:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _written(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, date | datetime | time):
        return value.isoformat()
    return str(value)

"""Tables as files for a spreadsheet, in which text stays text."""

import io
import re
from pathlib import Path

import pandas as pd

from engine.errors import UserError
from engine.files import replacing

EXCEL_ROWS = 1_048_575
EXCEL_CELL_CHARACTERS = 32_767
_FORMULA = r"^(?=\s*[=+\-@]|[\t\r])"


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 that Excel recognises. Text that would run as a formula gets a leading apostrophe."""
    safe = frame.copy()
    for name in frame.select_dtypes(include=["object", "str", "category"]).columns:
        safe[name] = frame[name].astype("str").str.replace(_FORMULA, "'", regex=True)
    safe.columns = frame.columns.astype("str").str.replace(_FORMULA, "'", regex=True)
    return safe.to_csv(index=False).encode("utf-8-sig")


def to_excel(sheets: dict[str, pd.DataFrame]) -> bytes:
    """A workbook with a sheet per table. A table that Excel would cut short is refused."""
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="xlsxwriter") as writer:
        for name, frame in sheets.items():
            too_long = (frame[column].str.len().max() > EXCEL_CELL_CHARACTERS for column in frame.select_dtypes("str"))
            if len(frame) > EXCEL_ROWS or any(too_long):
                raise UserError(f"“{name}” has more rows or longer texts than Excel holds. Use CSV or Parquet.")
            title = re.sub(r"[\[\]:*?/\\']", " ", name)[:31]
            sheet = writer.book.add_worksheet(title)
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell) if cell[2] else None)
            frame.to_excel(writer, sheet_name=title, index=False, freeze_panes=(1, 0))
            sheet.set_row(0, None, writer.book.add_format({"bold": True}))
            sheet.autofit(max_width=600)
    return file.getvalue()


def save(frame: pd.DataFrame, path: Path) -> None:
    """Write the table in the format that the file's ending names."""
    match path.suffix.lower():
        case ".csv":
            content = to_csv(frame)
        case ".xlsx":
            content = to_excel({path.stem: frame})
        case ".parquet":
            content = frame.to_parquet(index=False)
        case _:
            raise UserError(f"{path.name} must end in .csv, .xlsx or .parquet.")
    with replacing(path) as draft:
        draft.write_bytes(content)

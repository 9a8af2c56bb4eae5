"""Numbers as spreadsheets in any country write them, and the types of columns without a role."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.ingest.values.strings import by_distinct, contains, extract, plain, replace, to_arrow
from engine.ingest.values.words import without

DECIMAL = r"\d+(?:[.,]\d+)?(?:e[+-]?\d+)?"
# No leading zero and at most 15 digits: anything else is a code, which a number would change.
_PLAIN_NUMBER = r"^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$"


def to_floats(written: pd.Series) -> pd.Series:
    """Numbers with a decimal point or comma; NaN for anything else."""
    cells = to_arrow(written)
    numbers = pc.if_else(pc.match_substring_regex(cells, f"^-?{DECIMAL}$"), pc.replace_substring(cells, ",", "."), None)
    return pd.Series(numbers.cast(pa.float64()).to_numpy(zero_copy_only=False).copy(), index=written.index)


def without_thousands(written: pd.Series) -> pd.Series:
    """Drop the separator from "1,600", "1.600" and "1 600". For counts and prices, which never have 3 decimals."""
    for _ in range(2):
        written = replace(written, r"(\d)[., '](\d{3})\b", r"\1\2")
    return written


def parse_counts(column: pd.Series) -> pd.Series:
    """The count in cells such as "3", "1,204" or "3 helpful votes"."""
    only_number = rf"^[^\d-]*(?P<count>{DECIMAL})\D*$"
    return by_distinct(column, lambda cells: to_floats(extract(without_thousands(plain(cells)), only_number)["count"]))


def parse_degrees(column: pd.Series, *, limit: float) -> pd.Series:
    degrees = to_floats(replace(replace(column, "−", "-"), r"[°\s+]", "").str.lower())
    return degrees.where(degrees.abs() <= limit)


def parse_positions(column: pd.Series) -> pd.DataFrame:
    """The `latitude` and `longitude` in "51.5, -0.12". A JSON list (joined with "|") is in GeoJSON's reverse order."""
    pair = extract(column, r"^\D*?(?P<first>-?\d+\.\d+)(?P<between>[,;| ]+)(?P<second>-?\d+\.\d+)\D*$")
    first, second = to_floats(pair["first"]), to_floats(pair["second"])
    swapped = ((pair["between"] == "|") | (first.abs() > 90)) & (second.abs() <= 90)
    position = pd.DataFrame({"latitude": first.mask(swapped, second), "longitude": second.mask(swapped, first)})
    return position.where((position["latitude"].abs() <= 90) & (position["longitude"].abs() <= 180), axis=0)


def typed(column: pd.Series) -> pd.Series:
    """A column without a role, as numbers or booleans if every cell is one, so that it can be filtered on."""
    for cells in (column.dropna().head(100), column):  # most columns are ruled out by their first cells
        cells = without(cells)
        numbers = (contains(cells, _PLAIN_NUMBER) | cells.isna()).all()
        flags = not numbers and (contains(cells, "(?i)^(true|false)$") | cells.isna()).all()
        if not numbers and not flags:
            return column
    if flags:
        return (cells.str.lower() == "true").astype("boolean").mask(cells.isna())
    values = to_floats(cells)
    return values.astype("Int64") if (values.dropna() % 1 == 0).all() else values

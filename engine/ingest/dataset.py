"""Reviews and venues in Aftertaste's own columns, with the account of how they were read."""

from dataclasses import dataclass, field

import pandas as pd

from engine.columns import DATE, HELPFUL, LATITUDE, LONGITUDE, PRICE, RATING, REVIEW_COLUMNS, SUB_RATINGS, VENUE_COLUMNS
from engine.ingest.report import Report

_NOT_STRINGS = {
    DATE: "datetime64[us]",
    **dict.fromkeys([RATING, *SUB_RATINGS, HELPFUL, PRICE, LATITUDE, LONGITUDE], "float64"),
}
REVIEW_TYPES = {name: _NOT_STRINGS.get(name, "str") for name in REVIEW_COLUMNS}
VENUE_TYPES = {name: _NOT_STRINGS.get(name, "str") for name in VENUE_COLUMNS}
SET_ASIDE_TYPES = {"file": "str", "line": "int64", "reason": "str", "values": "str"}


def conform(frame: pd.DataFrame, types: dict[str, str]) -> pd.DataFrame:
    """Return `frame` with the columns of `types` first, null where it lacks them, and then its other columns."""
    known = {
        name: frame[name].astype(dtype) if name in frame else pd.Series(index=frame.index, dtype=dtype)
        for name, dtype in types.items()
    }
    others = {name: frame[name] for name in frame.columns if name not in types}
    return pd.DataFrame(known | others).reset_index(drop=True)


def in_one_case(frames: list[pd.DataFrame]) -> list[pd.DataFrame]:
    """The frames with "Table" and "table" under one name, the first. A database could not tell them apart."""
    spelling: dict[str, str] = {}
    return [frame.rename(columns=lambda name: spelling.setdefault(name.casefold(), name)) for frame in frames]


@dataclass
class Dataset:
    """What `read_reviews` returns and `analyze` takes.

    `reviews` has the columns of REVIEW_TYPES and then the file's other columns; ratings are out of 5.
    `venues` has those of VENUE_TYPES, and a row for every venue that is reviewed or listed. Unknown values are null.
    `set_aside` has a row for each duplicate and each unusable row; `values` is that row as a JSON object.
    `origins` has each review's file and line, straight after reading.
    """

    reviews: pd.DataFrame
    venues: pd.DataFrame
    set_aside: pd.DataFrame = field(default_factory=lambda: conform(pd.DataFrame(), SET_ASIDE_TYPES))
    report: Report = field(default_factory=Report)
    origins: pd.DataFrame | None = None

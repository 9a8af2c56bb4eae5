"""Reviews and venues in Aftertaste's own columns, with the account of how they were read."""

from dataclasses import dataclass, field

import pandas as pd

from engine.ingest.report import Report

SUB_RATINGS = ("rating_food", "rating_service", "rating_value", "rating_atmosphere")
REVIEW_TYPES = {
    "review_id": "str",
    "user_id": "str",
    "user_name": "str",
    "venue_id": "str",
    "rating": "float64",
    "text": "str",
    "headline": "str",
    "date": "datetime64[us]",
    "date_precision": "str",
    "reply": "str",
    "helpful": "float64",
    "source": "str",
    "language": "str",
    **dict.fromkeys(SUB_RATINGS, "float64"),
}
VENUE_TYPES = {
    "venue_id": "str",
    "name": "str",
    "cuisine": "str",
    "tags": "str",
    "price": "float64",
    "city": "str",
    "latitude": "float64",
    "longitude": "float64",
}
SET_ASIDE_TYPES = {"file": "str", "line": "int64", "reason": "str", "values": "str"}


def conform(frame: pd.DataFrame, types: dict[str, str]) -> pd.DataFrame:
    """Return `frame` with the columns of `types` first, null where it lacks them, and then its other columns."""
    known = {
        name: frame[name].astype(dtype) if name in frame else pd.Series(index=frame.index, dtype=dtype)
        for name, dtype in types.items()
    }
    others = {name: frame[name] for name in frame.columns if name not in types}
    return pd.DataFrame(known | others).reset_index(drop=True)


@dataclass
class Dataset:
    """What `read_reviews` returns and `analyze` takes.

    `reviews` has the columns of REVIEW_TYPES and then the file's other columns; ratings are out of 5.
    `venues` has those of VENUE_TYPES, and a row for every reviewed venue. Unknown values are null.
    `set_aside` has a row for each duplicate and each unusable row; `values` is that row as a JSON object.
    """

    reviews: pd.DataFrame
    venues: pd.DataFrame
    set_aside: pd.DataFrame = field(default_factory=lambda: conform(pd.DataFrame(), SET_ASIDE_TYPES))
    report: Report = field(default_factory=Report)

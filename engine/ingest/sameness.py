"""What says that two rows are one review. Reading several files and adding an export both go by it."""

import pandas as pd

from engine.columns import DATE, DATE_PRECISION, REVIEW_ID, TEXT
from engine.ingest.values.strings import by_distinct, contains

TELLING_CHARACTERS = 40  # no two guests write this much in the same words
DAY = 86_400

_FILLER_SHARE, _FILLER_DAYS = 0.2, 3  # of the reviews, and on as many days
_DRIFT_DAYS = {"week": 14, "month": 62, "year": 731}  # how far a date moves between exports that say "a month ago"


def site_ids(reviews: pd.DataFrame) -> pd.Series:
    """Review ids, but for short numbers: those may only count the rows, and start again in the next file."""
    return reviews[REVIEW_ID].mask(contains(reviews[REVIEW_ID], r"^\D{0,4}\d{1,5}$"))


def telling(reviews: pd.DataFrame) -> pd.Series:
    """Whether each text is long enough to be one review's, whatever its date."""
    return reviews[TEXT].str.len() >= TELLING_CHARACTERS


def moments(reviews: pd.DataFrame) -> pd.DataFrame:
    """Each review's `day` and `time` in seconds since 1970, and whether it is `timed` within its day.

    A time of day that many share, as midnight does when it is given in another time zone, times nothing.
    """
    seconds = (reviews[DATE] - pd.Timestamp(0)).dt.total_seconds()
    time = seconds // 60 * 60  # a spreadsheet drops the seconds
    day = seconds // DAY
    alike = day.groupby(time % DAY)
    filler = (alike.transform("size") >= _FILLER_SHARE * day.count()) & (alike.transform("nunique") >= _FILLER_DAYS)
    return pd.DataFrame({"time": time, "day": day, "timed": (seconds % DAY > 0) & ~filler})


def drift(reviews: pd.DataFrame) -> pd.Series:
    """In seconds, how far another export's date of each review may lie from this one."""
    return by_distinct(reviews[DATE_PRECISION], lambda each: each.map(_DRIFT_DAYS).astype("float64")).fillna(0) * DAY

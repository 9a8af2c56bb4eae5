"""Which reviews are there twice: repeated within a file, or shared by two exports."""

import numpy as np
import pandas as pd

from engine.ingest.values.strings import contains

_CONTENT = ["venue_id", "user_id", "rating", "text", "headline"]
# No two guests write this much in the same words, so such a text is one review whatever its date.
_TELLING_CHARACTERS = 40
# How far a date moves between two exports that both say "a month ago", in days.
_DRIFT = {"week": 14, "month": 62, "year": 731}
_SECONDS_A_DAY = 86_400


def repeated(reviews: pd.DataFrame, parts: np.ndarray) -> np.ndarray:
    """Whether each review has been seen in an earlier row. `parts` numbers each row's file, in rising order."""
    again = _same_id(reviews) | _same_row(reviews, parts)
    if len(reviews) and parts[0] != parts[-1]:
        again[~again] = overlapping(reviews[~again], parts[~again])
    return again


def overlapping(reviews: pd.DataFrame, parts: np.ndarray) -> np.ndarray:
    """Whether each review is also in an earlier part. One earlier review accounts for one review in each part."""
    reviews = reviews.reset_index(drop=True)
    long_text = reviews["text"].str.len() >= _TELLING_CHARACTERS
    signed = reviews["user_id"].notna()
    seconds = (reviews["date"] - pd.Timestamp(0)).dt.total_seconds()
    drift = reviews["date_precision"].map(_DRIFT).astype("float64").fillna(signed.astype("float64"))
    rows = pd.DataFrame(
        {
            "content": reviews.groupby(_CONTENT, dropna=False, sort=False).ngroup(),
            "time": (seconds // 60 * 60).fillna(0),  # a spreadsheet drops the seconds
            "slack": (drift * _SECONDS_A_DAY).mask(long_text | (signed & seconds.isna()), np.inf),
            "id": _site_ids(reviews).mask(long_text).fillna(""),
            "part": parts,
        }
    )
    by_id = _same_id(reviews, parts)
    shared = rows[rows.groupby("content")["part"].transform("nunique") > 1].sort_values(["content", "time"])
    again = np.zeros(len(reviews), dtype=bool)
    for part in np.unique(shared["part"])[1:]:
        later = shared[shared["part"] == part]
        earlier = shared[(shared["part"] < part) & ~again[shared.index] & shared["content"].isin(later["content"])]
        again[_paired(earlier, later)] = True

    # Five stars with no name, date or text may be anyone's. It overlaps only if its file is seen to overlap.
    faceless = (~long_text & ~signed & seconds.isna()).to_numpy()
    proven = pd.Series(by_id | (again & ~faceless)).groupby(parts).transform("any")
    all_seen = pd.Series(again).groupby(parts).transform("all")
    return by_id | (again & (~faceless | proven | all_seen).to_numpy())


def _paired(earlier: pd.DataFrame, later: pd.DataFrame) -> list[int]:
    """The rows of `later` that have a partner in `earlier`. Both are sorted by content and time."""
    found = []
    candidates = earlier.itertuples()
    old = next(candidates, None)
    for new in later.itertuples():
        while old and old.content <= new.content:
            if old.content == new.content:
                close = abs(new.time - old.time) <= max(old.slack, new.slack)
                if close and (not old.id or not new.id or old.id == new.id):
                    found.append(new.Index)
                    old = next(candidates, None)
                    break
                if old.time > new.time:
                    break
            old = next(candidates, None)
    return found


def _site_ids(reviews: pd.DataFrame) -> pd.Series:
    """Review ids, but for short numbers: those may only count the rows, and start again in the next file."""
    return reviews["review_id"].mask(contains(reviews["review_id"], r"^\D{0,4}\d{1,5}$"))


def _same_id(reviews: pd.DataFrame, parts: np.ndarray | None = None) -> np.ndarray:
    """Whether a review's id was seen before; with `parts`, in an earlier part."""
    keys = reviews[["venue_id", "user_id"]].assign(id=_site_ids(reviews)).reset_index(drop=True).dropna(subset="id")
    again = np.zeros(len(reviews), dtype=bool)
    if parts is None:
        again[keys.index] = keys.duplicated()
    else:
        first_part = keys.assign(part=parts[keys.index]).groupby([*keys], dropna=False)["part"].transform("min")
        again[keys.index] = parts[keys.index] > first_part
    return again


def _same_row(reviews: pd.DataFrame, parts: np.ndarray) -> np.ndarray:
    """Exact repeats within a file. Bare stars on one day are not: several guests may have given them."""
    reviews = reviews.reset_index(drop=True)
    suspects = reviews[["venue_id", "user_id", "rating", "date"]].assign(part=parts).duplicated(keep=False)
    rows = reviews[suspects].set_axis(pd.Index(parts[suspects], name="part"))
    timed = rows["date"].notna() & (rows["date"] != rows["date"].dt.normalize())
    recognisable = rows[["user_id", "text", "review_id"]].notna().any(axis=1) | timed
    signed = rows["user_id"].notna() & rows["text"].notna()
    in_content = rows[[*_CONTENT, "date", "review_id"]].reset_index().duplicated().to_numpy()
    in_everything = rows.reset_index(allow_duplicates=True).duplicated().to_numpy()
    again = np.zeros(len(reviews), dtype=bool)
    again[suspects] = np.where(signed, in_content, in_everything & recognisable.to_numpy())
    return again

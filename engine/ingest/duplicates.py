"""Which reviews are there twice: repeated within a file, or shared by two files that are read together.

Only equal reviews count, since one of the two is set aside. An addition keeps both, and so can pair edited ones too.
"""

import numpy as np
import pandas as pd

from engine.ingest.sameness import DAY, drift, moments, site_ids, telling
from engine.ingest.values.strings import contains

_CONTENT = ["venue_id", "user_id", "rating", "text", "headline"]
_UNREAD = "date, as written"
# Less than this is a few words, which two guests may well choose on one day.
_FEW_CHARACTERS, _FEW_UNSPACED = 30, 12
_MOST_BLOCKS = 20


def repeated(reviews: pd.DataFrame, parts: np.ndarray, unread_dates: pd.Series) -> np.ndarray:
    """Whether each review has been seen in an earlier row. `parts` numbers each row's file, in rising order.

    `unread_dates` are the date cells that could not be read: they still tell one visit from another.
    """
    reviews = reviews.assign(**{_UNREAD: unread_dates})
    again = _older_copies(reviews, parts) | _same_row(reviews, parts)
    if len(reviews) and parts[0] != parts[-1]:
        again[~again] = overlapping(reviews[~again], parts[~again])
    return again


def overlapping(reviews: pd.DataFrame, parts: np.ndarray) -> np.ndarray:
    """Whether each review is also in an earlier part. One earlier review accounts for one review in each part."""
    reviews = reviews.reset_index(drop=True)
    long_text, signed, when = telling(reviews), reviews["user_id"].notna(), moments(reviews)
    seconds, slack = when["time"], drift(reviews).clip(lower=signed * DAY)
    visit = reviews.get(_UNREAD, reviews["text"]).mask(long_text)
    rows = pd.DataFrame(
        {
            "content": reviews.groupby([*_CONTENT, visit], dropna=False, sort=False).ngroup(),
            "time": seconds.fillna(0),
            "slack": slack.mask(long_text | (signed & seconds.isna()), np.inf),
            "id": site_ids(reviews).mask(long_text).fillna(""),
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

    # "Great!" with no name or time of day may be anyone's. It overlaps only if its file is seen to overlap: by another
    # review, or because most of its reviews from the days of the earlier files are found in them.
    faceless = (~long_text & ~signed & ~when["timed"]).to_numpy()
    days = seconds.groupby(parts).agg(["min", "max"])
    first, last = (ends.shift()[parts].to_numpy() for ends in (days["min"].cummin(), days["max"].cummax()))
    in_those_days = pd.Series(again).astype("float64").where(seconds.between(first, last)).groupby(parts)
    mostly = (in_those_days.transform("mean") > 0.5) & (in_those_days.transform("sum") > 1)
    proven = pd.Series(by_id | (again & ~faceless)).groupby(parts).transform("any") | mostly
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


def _older_copies(reviews: pd.DataFrame, parts: np.ndarray) -> np.ndarray:
    """Of the rows with one id, all but the newest: that of the file with the latest review, or that with a reply."""
    again = _same_id(reviews)
    if again.any() and parts[0] != parts[-1]:
        age = pd.DataFrame(
            {"reach": reviews["date"].groupby(parts).transform("max"), "reply": reviews["reply"].notna()}
        )
        order = age.reset_index(drop=True).sort_values(["reach", "reply"], ascending=False, kind="stable").index
        again[order] = _same_id(reviews.iloc[order])
    return again


def _same_id(reviews: pd.DataFrame, parts: np.ndarray | None = None) -> np.ndarray:
    """Whether a review's id was seen before; with `parts`, in an earlier part."""
    keys = reviews[["venue_id", "user_id"]].assign(id=site_ids(reviews)).reset_index(drop=True).dropna(subset="id")
    again = np.zeros(len(reviews), dtype=bool)
    if parts is None:
        again[keys.index] = keys.duplicated()
    else:
        first_part = keys.assign(part=parts[keys.index]).groupby([*keys], dropna=False)["part"].transform("min")
        again[keys.index] = parts[keys.index] > first_part
    return again


def _same_row(reviews: pd.DataFrame, parts: np.ndarray) -> np.ndarray:
    """Exact repeats within a file. Bare stars or "Great!" on one day are not: several guests may have given them."""
    reviews = reviews.reset_index(drop=True)
    suspects = reviews[["venue_id", "user_id", "rating", "date"]].assign(part=parts).duplicated(keep=False)
    rows = reviews[suspects].set_axis(pd.Index(parts[suspects], name="part"))
    timed = moments(reviews)["timed"][suspects].to_numpy()
    words = rows["text"].fillna("") + rows["headline"].fillna("")
    wordy = (words.str.len() >= _FEW_CHARACTERS) | contains(words, f"(?s)(?:[ぁ-鿿가-힣].*){{{_FEW_UNSPACED}}}")
    recognisable = rows[["user_id", "review_id"]].notna().any(axis=1) | timed | wordy
    one_visit = rows["user_id"].notna() & rows["text"].notna() & (rows["date"].notna() | wordy)
    in_content = rows[[*_CONTENT, "date", _UNREAD, "review_id"]].reset_index().duplicated().to_numpy()
    whole = rows.reset_index(allow_duplicates=True).set_axis(range(rows.shape[1] + 1), axis=1)
    again = np.zeros(len(reviews), dtype=bool)
    again[suspects] = np.where(one_visit, in_content, whole.duplicated().to_numpy() & recognisable.to_numpy())
    if not again.any():
        return again
    kinds = -1 - np.arange(len(reviews))
    kinds[suspects] = whole.groupby([*whole], dropna=False, sort=False).ngroup()
    return again | (_in_repeated_blocks(kinds, again) & reviews["text"].notna().to_numpy())


def _in_repeated_blocks(kinds: np.ndarray, again: np.ndarray) -> np.ndarray:
    """The rows that were pasted or appended again along with a sure repeat. Equal rows have equal `kinds`."""
    positions = pd.Series(np.arange(len(kinds)))
    distances = (positions - positions.groupby(kinds).shift())[again].dropna().astype("int64")
    found = np.zeros(len(kinds), dtype=bool)
    for distance in distances[distances > 1].value_counts().index[:_MOST_BLOCKS]:
        same = np.concatenate([np.zeros(distance, dtype=bool), kinds[distance:] == kinds[:-distance]])
        blocks = np.cumsum(~same)
        found |= same & np.isin(blocks, blocks[same & again])
    return found

"""Adding a newer export to the reviews that an analysis already has."""

from collections import Counter

import numpy as np
import pandas as pd

from engine.ingest import venues as venue_table
from engine.ingest.dataset import REVIEW_TYPES, SET_ASIDE_TYPES, Dataset, conform, in_one_case
from engine.ingest.duplicates import overlapping
from engine.ingest.report import Report
from engine.ingest.set_aside import DUPLICATE, as_json
from engine.ingest.venue_keys import UNNAMED, comparable


def add_reviews(old: Dataset, new: Dataset) -> Dataset:
    """`old`, with the reviews of `new` that it lacks appended. Old rows keep their positions and their columns."""
    renamed = known_venues(old, new)
    incoming = new.reviews.assign(venue_id=new.reviews["venue_id"].replace(renamed))
    seen = already_there(old, new)
    if seen.all():
        return old
    reviews = _stacked(old.reviews, incoming[~seen])

    venues = venue_table.merged(_stacked(old.venues, new.venues), renamed)
    origins = new.origins
    if origins is None or len(origins) != len(incoming):  # the caller made or filtered the reviews themselves
        origins = pd.DataFrame({"file": "", "line": np.arange(len(incoming)) + 1}, index=incoming.index)
    overlap = origins[seen].assign(reason=DUPLICATE, values=as_json(incoming[seen]))
    set_aside = pd.concat([old.set_aside, new.set_aside, conform(overlap, SET_ASIDE_TYPES)], ignore_index=True)
    return Dataset(reviews, venues, set_aside, _summed(old.report, new.report, incoming[~seen]))


def already_there(old: Dataset, new: Dataset) -> np.ndarray:
    """Whether `old` has each review of `new`."""
    incoming = new.reviews.assign(venue_id=new.reviews["venue_id"].replace(known_venues(old, new)))
    both = pd.concat([old.reviews[[*REVIEW_TYPES]], incoming[[*REVIEW_TYPES]]], ignore_index=True)
    return overlapping(both, np.repeat([0, 1], [len(old.reviews), len(incoming)]))[len(old.reviews) :]


def known_venues(old: Dataset, new: Dataset) -> dict[str, str]:
    """The old id of each new venue that is plainly an old one under another id.

    That is one merged before, the unnamed venue of a one-restaurant analysis, or the only one of its name where one
    side has nothing but names. Two branches with different ids stay apart.
    """
    strangers = new.venues[~new.venues["venue_id"].isin(old.venues["venue_id"])]
    ours, theirs = (
        venues.assign(key=comparable(venues["name"]), by_name=venues["venue_id"] == venues["name"]).drop_duplicates(
            "key", keep=False
        )
        for venues in (old.venues, strangers)
    )
    pairs = theirs.merge(ours, on="key", suffixes=("", " old"))
    pairs = pairs[pairs["by_name"] | pairs["by_name old"]]
    renamed = dict(zip(pairs["venue_id"], pairs["venue_id old"], strict=True))
    if len(old.venues) == 1 and [*new.venues["venue_id"]] == [UNNAMED]:
        renamed[UNNAMED] = old.venues["venue_id"].iloc[0]
    return renamed | old.report.same_venues


def _stacked(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """One frame under the other. A column that holds numbers in one and words in the other becomes words."""
    old, new = in_one_case([old, new])
    for name in old.columns.intersection(new.columns):
        kinds = {old[name].dtype.kind, new[name].dtype.kind}
        if old[name].dtype != new[name].dtype and kinds != {"M"}:
            common = "float64" if kinds <= {"i", "f"} else "str"
            old, new = old.astype({name: common}), new.astype({name: common})
    return pd.concat([old, new], ignore_index=True)


def _summed(old: Report, new: Report, added: pd.DataFrame) -> Report:
    return Report(
        layouts=old.layouts + new.layouts,
        rows=old.rows + new.rows,
        kept=old.kept + len(added),
        duplicates=old.duplicates + new.duplicates + new.kept - len(added),
        set_aside=old.set_aside + new.set_aside,
        export_date=new.export_date or old.export_date,
        relative_dates=old.relative_dates + min(new.relative_dates, len(added)),
        languages=dict((Counter(old.languages) + Counter(added["language"].dropna())).most_common()),
        same_venues=old.same_venues | new.same_venues,
        notes=list(dict.fromkeys(old.notes + new.notes)),
    )

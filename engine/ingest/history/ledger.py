"""The record from which an analysis' reviews follow.

A review is a `row`: a number that is given once and never again. A *version* is that review as some export had it,
and a *sighting* says that an addition brought that version. Adding only appends to the record, and undoing takes out
one addition's sightings, so a review stays for as long as any addition has brought it.
"""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from engine.clock import last_usual
from engine.columns import ADDED, DATE, NAME, ROW, VENUE_ID
from engine.ingest.dataset import Dataset, in_one_case
from engine.ingest.report import Report
from engine.ingest.values.future import in_the_future
from engine.ingest.venue_keys import UNNAMED

ADDITION = "(addition)"  # beside a file's own columns, which may have any plain name
LONG_AGO = datetime(1970, 1, 1)

UPDATE_TYPES = {"addition": "int32", ROW: "int32", "field": "str"}
RETIRED_TYPES = {ROW: "int32", "fingerprint": "uint64"}


class Addition(BaseModel):
    """One change to the reviews, which can be undone: an export, a table of restaurants, or a merge.

    The first import is number 0. The counts are of the time when it was added.
    """

    number: int
    kind: Literal["reviews", "venues", "merge"] = "reviews"
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    files: list[str] = []
    new: int = 0
    updated: int = 0
    already_there: int = 0
    outdated: int = 0  # of those already there, how many it had in an older version
    erased: int = 0  # by reviewers who have been erased
    fields: dict[str, int] = {}  # how many reviews it updated in each
    new_venues: int = 0
    updated_venues: int = 0
    renamed: list[tuple[str, str]] = []  # restaurants' names, before and after
    as_of: datetime = LONG_AGO  # when the export was made, as far as its reviews show
    report: Report = Report()
    aliases: dict[str, str] = {}  # the id in the analysis of a venue that the export calls something else
    merges: dict[str, str] = {}
    same_rows: dict[int, int] = {}  # reviews that a merge showed to be one


def _empty(types: dict[str, str]) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(dtype=dtype) for name, dtype in types.items()})


@dataclass(frozen=True)
class Ledger:
    """`sightings` has `addition`, `version` (a position in `versions`), and `as_of` and `turn`, by which the newest
    wins. `venues` and `set_aside` have what each addition brought. `updates` has the fields that each changed.
    `retired` has a hash of each review that was undone, so that it gets its row back if it returns.
    """

    additions: list[Addition]
    versions: pd.DataFrame
    sightings: pd.DataFrame
    venues: pd.DataFrame
    set_aside: pd.DataFrame
    next_row: int
    next_number: int
    updates: pd.DataFrame = field(default_factory=lambda: _empty(UPDATE_TYPES))
    retired: pd.DataFrame = field(default_factory=lambda: _empty(RETIRED_TYPES))

    @classmethod
    def of(cls, dataset: Dataset, *, at: datetime, next_row: int, next_number: int) -> "Ledger":
        """The record of reviews that have one version each. They have `row` and `added`.

        That is a first import, or an analysis of format 1, which kept no more of its additions than `added`.
        """
        reviews, report = dataset.reviews, dataset.report
        additions = [
            Addition(
                number=number,
                at=at,
                new=len(own),
                as_of=latest_day(own[DATE]) or LONG_AGO,
                report=Report(rows=len(own), kept=len(own)),
            )
            for number, own in reviews[[ADDED, DATE]].groupby(ADDED)
        ]
        first = additions[0]
        first.report = report.model_copy(update={"rows": report.rows - len(reviews) + first.new, "kept": first.new})
        first.aliases, first.files = report.same_venues, files_of(report) if len(additions) == 1 else []
        first.new_venues = reviews[VENUE_ID][reviews[ADDED] == first.number].nunique()
        as_of = reviews[ADDED].map({addition.number: addition.as_of for addition in additions})
        came_with = dataset.venues[VENUE_ID].map(reviews.groupby(VENUE_ID)[ADDED].min())
        return cls(
            additions,
            reviews.drop(columns=ADDED),
            sightings(reviews[ADDED], np.arange(len(reviews)), as_of, reviews[ADDED]),
            venue_facts(dataset).assign(**{ADDITION: came_with.fillna(first.number).astype("int32")}),
            dataset.set_aside.assign(**{ADDITION: first.number}),
            next_row,
            next_number,
        )

    @property
    def as_of(self) -> datetime:
        return max(addition.as_of for addition in self.additions)

    def with_addition(self, addition: Addition, **changes: object) -> "Ledger":
        additions = [*self.additions, addition]
        return replace(self, additions=additions, next_number=addition.number + 1, **changes)  # type: ignore[arg-type]

    def keeping(self, kept: pd.Series) -> "Ledger":
        """With only these sightings, and only the versions that they are of."""
        used, positions = np.unique(self.sightings["version"][kept], return_inverse=True)
        versions = self.versions.iloc[used].reset_index(drop=True)
        return replace(
            self,
            versions=versions,
            sightings=self.sightings[kept].assign(version=positions.astype("int32")).reset_index(drop=True),
            updates=self.updates[self.updates[ROW].isin(versions[ROW])],
        )

    def merges(self) -> dict[str, str]:
        return _chained([addition.merges for addition in self.additions])

    def rows(self) -> pd.Series:
        """The review that each version is of."""
        same = _chained([addition.same_rows for addition in self.additions])
        return substituted(self.versions[ROW], same)


def sightings(addition: object, version: object, as_of: object, turn: object) -> pd.DataFrame:
    frame = pd.DataFrame({"addition": addition, "version": version, "as_of": as_of, "turn": turn})
    return frame.astype({"addition": "int32", "version": "int32", "as_of": "datetime64[us]", "turn": "int32"})


def latest_day(dates: pd.Series) -> datetime | None:
    """The last day of these that is not a stray."""
    counts = dates[~in_the_future(dates)].dt.normalize().value_counts().sort_index()
    if counts.empty:
        return None
    days = counts.index.to_numpy("datetime64[D]").astype(int)
    return counts.index[last_usual(days, counts.to_numpy())].to_pydatetime()


def files_of(report: Report) -> list[str]:
    return [file for layout in report.layouts if layout.kind != "ignored" for file in layout.files]


def venue_facts(dataset: Dataset) -> pd.DataFrame:
    """The dataset's venues, without the names that only stand in for a missing one."""
    venues, layouts = dataset.venues, dataset.report.layouts
    has_ids = any(layout.kind == "reviews" and VENUE_ID in layout.roles for layout in layouts)
    stands_in = (venues[NAME] == UNNAMED) | ((venues[NAME] == venues[VENUE_ID]) & has_ids)
    return venues.assign(**{NAME: venues[NAME].mask(stands_in)})


def stacked(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """One frame under the other. A column that holds numbers in one and words in the other becomes words."""
    old, new = in_one_case([old, new])
    for name in old.columns.intersection(new.columns):
        kinds = {old[name].dtype.kind, new[name].dtype.kind}
        if old[name].dtype != new[name].dtype and kinds != {"M"}:
            common = "float64" if kinds <= {"i", "f"} else "boolean" if kinds == {"b"} else "str"
            old, new = old.astype({name: common}), new.astype({name: common})
    both = pd.concat([old, new], ignore_index=True)
    gappy = [
        name for name in both.select_dtypes(object, exclude="str") if both[name].dropna().isin([True, False]).all()
    ]
    return both.astype(dict.fromkeys(gappy, "boolean"))


def substituted(values: pd.Series, others: dict) -> pd.Series:
    return values.mask(values.isin(others), values.map(others)).astype(values.dtype) if others else values


def _chained(steps: list[dict]) -> dict:
    """Where each key ends up after all the steps."""
    whole: dict = {}
    for step in filter(None, steps):
        whole = step | {key: step.get(target, target) for key, target in whole.items()}
    return whole

"""What a change to a ledger comes to, and the changes that bring no reviews: venue tables, merges and undoing."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from pandas.util import hash_pandas_object

from engine.columns import (
    ADDED,
    DATE,
    DATE_PRECISION,
    HEADLINE,
    NAME,
    RATING,
    REPLY,
    ROW,
    SUB_RATINGS,
    TEXT,
    USER_ID,
    VENUE_ID,
)
from engine.errors import UserError
from engine.ingest.dataset import Dataset
from engine.ingest.history.current import current, oldest_first
from engine.ingest.history.ledger import ADDITION, UPDATE_TYPES, Addition, Ledger, files_of, stacked, substituted
from engine.ingest.history.matching import NEW, match
from engine.ingest.report import Report

# A review counts as updated when one of these changes. Its votes and a file's other columns are taken over silently.
FIELDS = (RATING, TEXT, HEADLINE, REPLY, DATE, USER_ID, VENUE_ID, *SUB_RATINGS)


@dataclass(frozen=True)
class Change:
    """A ledger with one more addition, and the reviews before and after. It is stored only if it `matters`."""

    ledger: Ledger
    before: Dataset
    after: Dataset
    matters: bool

    @property
    def addition(self) -> Addition:
        return self.ledger.additions[-1]


def settled(ledger: Ledger, before: Dataset) -> Change:
    """Work out the reviews that follow from the ledger's last addition, and note in it what it changed."""
    after, addition = current(ledger), ledger.additions[-1]
    changed = _changed_cells(before.reviews, after.reviews, ROW).drop(columns=ADDED)
    updates = (
        changed.loc[changed.any(axis=1), [*FIELDS]]
        .rename_axis(columns="field")
        .stack()
        .loc[lambda cells: cells]
        .reset_index()
    )
    updates = updates.assign(addition=addition.number)[[*UPDATE_TYPES]].astype(UPDATE_TYPES)
    addition.new, addition.updated = len(after.reviews) - len(changed), updates[ROW].nunique()
    addition.fields = updates["field"].value_counts().to_dict()

    venues = _changed_cells(before.venues, after.venues, VENUE_ID)
    addition.new_venues = len({*after.reviews[VENUE_ID].unique()} - {*before.reviews[VENUE_ID].unique()})
    addition.updated_venues = int(venues.any(axis=1).sum())
    names = [dataset.venues.set_index(VENUE_ID)[NAME][venues.index[venues[NAME]]] for dataset in (before, after)]
    addition.renamed = list(zip(*names, strict=True))
    matters = bool(addition.new or changed.any(axis=None) or venues.any(axis=None) or len(after.venues) != len(venues))
    updates = pd.concat([ledger.updates, updates], ignore_index=True)
    return Change(replace(ledger, updates=updates), before, after, matters)


def differs(one: pd.Series, other: pd.Series) -> pd.Series:
    if one.dtype != other.dtype and not {one.dtype.kind, other.dtype.kind} <= {"i", "f", "b"}:
        one, other = one.astype("str"), other.astype("str")
    return ~((one == other).fillna(False).astype(bool) | (one.isna() & other.isna()))


def fingerprints(reviews: pd.DataFrame) -> pd.Series:
    return hash_pandas_object(reviews[[USER_ID, RATING, TEXT, DATE]], index=False, categorize=False)


def add_venue_table(ledger: Ledger, facts: pd.DataFrame, report: Report) -> Change:
    """`facts` has a row for each venue that the table lists, under the analysis' id if it has one."""
    addition = Addition(
        number=ledger.next_number, kind="venues", files=files_of(report), as_of=ledger.as_of, report=report
    )
    before = current(ledger)
    facts = facts.assign(
        **{VENUE_ID: substituted(facts[VENUE_ID], before.report.same_venues), ADDITION: np.int32(addition.number)}
    )
    return settled(ledger.with_addition(addition, venues=stacked(ledger.venues, facts)), before)


def merge_venues(ledger: Ledger, source: str, target: str) -> Change:
    """Give the reviews of `source` to `target`. One that came twice, in two additions, becomes one."""
    before = current(ledger)
    if source == target:
        raise UserError("Those are the same restaurant already. Choose two different ones.")
    ours, theirs = (before.reviews[before.reviews[VENUE_ID] == venue] for venue in (target, source))
    found = match(ours, theirs.assign(**{VENUE_ID: target}))
    pairs = pd.DataFrame({"one": theirs[ROW].to_numpy(), "other": found})[found != NEW]
    came_with = before.reviews.set_index(ROW)[ADDED]
    pairs = pairs[pairs["one"].map(came_with) != pairs["other"].map(came_with)]
    addition = Addition(
        number=ledger.next_number,
        kind="merge",
        as_of=ledger.as_of,
        merges={source: target},
        same_rows=dict(zip(pairs.max(axis=1).tolist(), pairs.min(axis=1).tolist(), strict=True)),
    )
    change = settled(ledger.with_addition(addition), before)
    names = before.venues.set_index(VENUE_ID)[NAME]
    addition.renamed, addition.already_there = [(names[source], names[target])], len(pairs)
    addition.updated, addition.new_venues = len(theirs) - len(pairs), 0
    return replace(change, matters=True)


def find_addition(additions: list[Addition], number: int | None) -> Addition:
    """The one to undo: that of this number, or the last."""
    if number is None and len(additions) == 1:
        raise UserError("Nothing has been added to this analysis, so there is nothing to undo.")
    found = [addition for addition in additions if number in (None, addition.number)]
    if not found:
        listed = ", ".join(str(addition.number) for addition in additions)
        raise UserError(f"This analysis has no addition {number}. It has: {listed}.")
    return found[-1]


def undo(ledger: Ledger, number: int) -> Ledger:
    """The ledger as if that addition had never been made."""
    others = [addition for addition in ledger.additions if addition.number != number]
    kept = ledger.sightings["addition"] != number
    if not kept.any():
        raise UserError("That would leave no review at all. Delete the analysis instead.")
    shorter = ledger.keeping(kept)
    gone = ledger.versions[~ledger.versions[ROW].isin(shorter.versions[ROW])].drop_duplicates(ROW)
    return replace(
        shorter,
        additions=others,
        venues=ledger.venues[ledger.venues[ADDITION] != number].reset_index(drop=True),
        set_aside=ledger.set_aside[ledger.set_aside[ADDITION] != number],
        updates=shorter.updates[shorter.updates["addition"] != number],
        retired=pd.concat([ledger.retired, gone[[ROW]].assign(fingerprint=fingerprints(gone))], ignore_index=True),
    )


def versions_of(ledger: Ledger, rows: list[int]) -> pd.DataFrame:
    """Those reviews as each export had them, the oldest first. `added` is the first addition that brought each."""
    versions = oldest_first(ledger)
    return versions[versions[ROW].isin(rows)].sort_values(ROW, kind="stable", ignore_index=True)


def updates_of(ledger: Ledger, number: int) -> pd.DataFrame:
    """A line for each field that an addition changed: row, venue, date, date_precision, field, before, after."""
    earlier, later = (current(_through(ledger, last)) for last in (number - 1, number))
    names = later.venues.set_index(VENUE_ID)[NAME]
    old, new = earlier.reviews.set_index(ROW), later.reviews.set_index(ROW)
    updates = ledger.updates[(ledger.updates["addition"] == number) & ledger.updates[ROW].isin(old.index)]

    def shown(reviews: pd.DataFrame) -> list[str | None]:
        cells = (reviews.at[row, field] for row, field in zip(updates[ROW], updates["field"], strict=True))
        return [None if pd.isna(cell) else f"{cell:g}" if isinstance(cell, float) else str(cell) for cell in cells]

    about = new.loc[updates[ROW], [VENUE_ID, DATE, DATE_PRECISION]].reset_index()
    about.insert(1, "venue", about.pop(VENUE_ID).map(names))
    return about.assign(field=updates["field"].array, before=shown(old), after=shown(new))


def _through(ledger: Ledger, number: int) -> Ledger:
    """The ledger before any later addition."""
    return replace(
        ledger.keeping(ledger.sightings["addition"] <= number),
        additions=[addition for addition in ledger.additions if addition.number <= number],
        venues=ledger.venues[ledger.venues[ADDITION] <= number],
    )


def _changed_cells(before: pd.DataFrame, after: pd.DataFrame, key: str) -> pd.DataFrame:
    """For each key that both have, whether each column of `after` differs."""
    first = after.iloc[: len(before)]  # mostly, others have only come after them, and nothing need be copied
    new = (first if first[key].equals(before[key]) else after[after[key].isin(before[key])]).set_index(key)
    old = before.set_index(key).reindex(index=new.index, columns=new.columns)
    return pd.DataFrame({name: differs(old[name], new[name]) for name in new.columns}, index=new.index)

"""Files to a Dataset."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from engine.columns import SUB_RATINGS
from engine.errors import UserError
from engine.ingest import venues as venue_table
from engine.ingest.dataset import REVIEW_TYPES, Dataset, conform, in_one_case
from engine.ingest.duplicates import repeated
from engine.ingest.files.load import FORMATS
from engine.ingest.languages import detect_languages
from engine.ingest.layouts import Layout, Upload, load_upload
from engine.ingest.options import ReadOptions
from engine.ingest.report import Report
from engine.ingest.reviews import Reading, other_columns, read_layout, with_types
from engine.ingest.roles.plan import Plan, make_plans
from engine.ingest.set_aside import DUPLICATE, account_for, reasons_to_set_aside
from engine.ingest.venue_keys import UNNAMED, by_branch, check_folders, lone_location, resolve_merges, venue_ids

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
_NAMES_LISTED = 5


class NoReviewColumns(UserError):
    """No column looks like a rating or a text. `problem` says so without the advice for the command line."""

    def __init__(self, layout: Layout) -> None:
        self.problem = f"No column of {layout.title} looks like a rating or a review text."
        super().__init__(
            f"{self.problem} Its columns are: {_listed([*layout.cells.columns], at_most=20)}. "
            "Name the right ones with --column rating=NAME or --column text=NAME (columns in Python)."
        )


class OnlyVenues(UserError):
    """What was given lists restaurants, and holds no reviews."""


def read_reviews(files: Paths, *, venues: Paths | None = None, **options: Any) -> Dataset:
    """Read review exports: files, folders or archives, in any of the usual layouts.

    A table of venues is recognised among `files`, or given as `venues`. The `options` are the fields of
    `engine.ingest.options.ReadOptions`, such as `columns={"rating": "stars"}` or `date_order="day-first"`.
    Files that cannot be read raise a UserError that names the cause.
    """
    told = ReadOptions.checked(**options)
    upload = load_upload(as_paths(files), as_paths(venues or []), told.encoding)
    return build_dataset(upload, make_plans(upload.layouts, told), told)


def build_dataset(upload: Upload, plans: list[Plan], options: ReadOptions) -> Dataset:
    """The second half of `read_reviews`, for a caller that shows the plans before it goes on."""
    readings = [read_layout(plan, options) for plan in plans if _holds_reviews(plan)]
    if not readings:
        raise _why_no_reviews(upload, plans)
    rows = _all_rows(readings, options)
    notes = [note for reading in readings for note in reading.notes]
    usable = rows["reason"].isna().to_numpy()
    if not usable.any():
        raise UserError(f"No row of {readings[0].plan.layout.title} is a review: {rows['reason'].mode()[0].lower()}.")

    reviews = _all_reviews(readings)
    reviews = reviews if usable.all() else reviews[usable]
    venues, merges = _venues(readings, plans, reviews["venue_id"], options, notes)
    if merges:
        reviews["venue_id"] = reviews["venue_id"].replace(merges)
    again = repeated(reviews, rows["part"].to_numpy()[usable], rows["unread_date"][usable])
    rows.loc[reviews.index[again], "reason"] = DUPLICATE
    reviews = with_types((reviews[~again] if again.any() else reviews).reset_index(drop=True), REVIEW_TYPES)
    reviews["language"] = detect_languages(reviews["text"].fillna(reviews["headline"]))

    kept = rows[rows["reason"].isna()]
    reasons = [of_layout.set_axis(range(len(of_layout))) for _, of_layout in rows.groupby("reading")["reason"]]
    set_aside = pd.concat(map(account_for, (reading.plan.layout for reading in readings), reasons), ignore_index=True)
    reports = {id(reading.plan): reading.report for reading in readings}
    report = Report(
        layouts=[reports.get(id(plan)) or plan.report() for plan in plans],
        rows=sum(reading.report.rows for reading in readings),
        kept=len(reviews),
        duplicates=again.sum(),
        set_aside=len(set_aside) - again.sum(),
        export_date=max(filter(None, (reading.export_date for reading in readings)), default=None),
        relative_dates=kept["relative"].sum(),
        languages=reviews["language"].value_counts().to_dict(),
        same_venues=merges,
        notes=notes + _what_was_not_read(upload, plans),
    )
    return Dataset(reviews, venues, set_aside, report, kept[["file", "line"]].reset_index(drop=True))


def as_paths(given: Paths) -> list[Path]:
    return [Path(path).expanduser() for path in ([given] if isinstance(given, str | os.PathLike) else given)]


def _holds_reviews(plan: Plan) -> bool:
    return plan.kind == "reviews" and bool(plan.roles.keys() & {"rating", "text"} or _has_parts_only(plan))


def _has_parts_only(plan: Plan) -> bool:
    return "rating" not in plan.given and len(plan.roles.keys() & {*SUB_RATINGS}) > 1


def _all_rows(readings: list[Reading], options: ReadOptions) -> pd.DataFrame:
    """For every row: its `reading`, `file` and `line`, a `part` number per file, and any `reason` to set it aside."""
    frames, parts = [], 0
    for number, reading in enumerate(readings):
        layout = reading.plan.layout
        reading.reviews["venue_id"] = _venue_ids(reading, options)
        where = {"reading": number, "file": layout.files, "line": layout.lines}
        facts = {"part": parts + layout.files.cat.codes.astype(np.int32), "relative": reading.relative}
        facts["unread_date"] = reading.plan.cells("date")[reading.reviews["date"].isna()]
        frames.append(pd.DataFrame(where | facts | {"reason": reasons_to_set_aside(reading.plan, reading.reviews)}))
        parts += len(layout.modified)
    return pd.concat(frames, ignore_index=True)


def _venue_ids(reading: Reading, options: ReadOptions) -> pd.Series:
    plan = reading.plan
    check_folders(plan, reading.reviews, options)
    names = venue_ids(plan, options)
    ids = by_branch(plan, names, options)
    if ids is not names:
        reading.report.chains = sorted(names[ids != names].unique())
        reading.notes.append(
            f"{plan.layout.title}: the branches of {_listed(reading.report.chains)} are told apart by "
            f"{' and '.join(plan.branches.columns)}."
        )
    return ids


def _all_reviews(readings: list[Reading]) -> pd.DataFrame:
    frames = [pd.concat([reading.reviews, other_columns(reading.plan)], axis=1) for reading in readings]
    return conform(pd.concat(in_one_case(frames), ignore_index=True), REVIEW_TYPES)


def _venues(
    readings: list[Reading], plans: list[Plan], reviewed: pd.Series, options: ReadOptions, notes: list[str]
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The venues, and the new id of each one that is merged into another."""
    ids = pd.Index(reviewed.unique())
    facts = [venue_table.facts_in_reviews(reading.plan, reading.reviews["venue_id"]) for reading in readings]
    known = pd.concat(facts).groupby(level=0, sort=False).first().reindex(ids)
    tables = {plan.layout.title: venue_table.facts_in_table(plan, known) for plan in plans if plan.kind == "venues"}
    listed = ids.isin([id for table in tables.values() for id in table.index]).sum()
    if tables and listed < len(ids):
        lists = "list" if len(tables) > 1 else "lists"
        notes.append(f"{_listed([*tables])} {lists} {listed:,} of the {len(ids):,} restaurants that have reviews.")
    if (location := lone_location(plans)) in ids:
        known.loc[location, "name"] = options.venue_name or UNNAMED
    venues = venue_table.combine([*in_one_case([*tables.values()]), known], ids)
    merges = resolve_merges(options.same_venues, venues)
    return venue_table.merged(venues, merges), merges


def _why_no_reviews(upload: Upload, plans: list[Plan]) -> UserError:
    if not plans:
        given = _listed(upload.passed_over) or "what was given"
        return UserError(f"There are no rows in {given}. Aftertaste reads {FORMATS}.")
    if all(plan.kind == "venues" for plan in plans):
        return OnlyVenues(f"{plans[0].layout.title} is a list of restaurants. Add the file that holds their reviews.")
    if all(plan.kind != "reviews" for plan in plans) and (
        named := next((p for p in plans if p.beside_the_point), None)
    ):
        return UserError(
            f"{named.layout.title} holds tips, captions or the like, not reviews. "
            "To read it all the same, name its text with --column text=NAME, or mark it as reviews on the page."
        )
    return NoReviewColumns(next(plan for plan in plans if plan.kind != "venues").layout)


def _what_was_not_read(upload: Upload, plans: list[Plan]) -> list[str]:
    ignored = [plan.layout.title for plan in plans if plan.kind != "venues" and not _holds_reviews(plan)]
    return [
        f"Not read, {why}: {_listed(names)}."
        for names, why in (
            (ignored, "as neither reviews nor restaurants"),
            (upload.passed_over, "as empty or no table"),
        )
        if names
    ]


def _listed(names: list[str], *, at_most: int = _NAMES_LISTED) -> str:
    more = f" and {len(names) - at_most:,} more" if len(names) > at_most else ""
    return ", ".join(names[:at_most]) + more

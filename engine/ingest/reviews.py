"""One layout's cells as reviews in Aftertaste's own columns."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

import pandas as pd

from engine.columns import ADDED, ROW, SUB_RATINGS
from engine.ingest.dataset import REVIEW_TYPES, conform
from engine.ingest.export_dates import find_export_dates
from engine.ingest.files.table import unused_name
from engine.ingest.headers import read_header
from engine.ingest.options import ReadOptions
from engine.ingest.questions import Question
from engine.ingest.report import LayoutReport
from engine.ingest.roles.plan import Plan
from engine.ingest.sources import carried_scale, earlier_date_order, earlier_scale, site_of
from engine.ingest.values.date_piles import true_precision
from engine.ingest.values.dates import parse_dates
from engine.ingest.values.future import in_the_future
from engine.ingest.values.numbers import parse_counts, typed
from engine.ingest.values.ratings import as_written, parse_ratings, scale_is_doubtful, scale_is_stated
from engine.ingest.values.strings import contains
from engine.ingest.values.texts import clean_names, clean_reviewers, clean_texts, read_texts
from engine.ingest.values.words import without

DETAILS, ORIGINAL_TEXT = "Form under the review", "Text before translation"
_OURS = (ROW, ADDED, DETAILS, ORIGINAL_TEXT, *REVIEW_TYPES)


@dataclass
class Reading:
    """A row of `reviews` for each row of the layout, still without venues. `relative` marks relative dates."""

    plan: Plan
    report: LayoutReport
    reviews: pd.DataFrame = field(default_factory=pd.DataFrame)
    relative: pd.Series | bool = False
    export_date: date | None = None
    notes: list[str] = field(default_factory=list)


def read_layout(plan: Plan, options: ReadOptions) -> Reading:
    reading = Reading(plan, plan.report())
    cleaners = {
        "review_id": clean_names,
        "user_id": clean_reviewers,
        "user_name": clean_reviewers,
        "headline": clean_texts,
        "reply": clean_texts,
        "helpful": parse_counts,
        "source": clean_names,
    }
    columns = {role: clean(plan.cells(role)) for role, clean in cleaners.items() if role in plan.roles}
    if "user_name" in columns:
        columns["user_id"] = columns.get("user_id", columns["user_name"]).fillna(columns["user_name"])
    columns |= _texts(reading)
    if "source" not in columns:
        columns["source"] = _site_in_name(plan.layout.files)
    for role, stars in _ratings(reading, options).items():
        columns[role] = stars.fillna(columns[role]) if role in columns else stars
    columns |= _dates(reading, options)
    reading.reviews = conform(pd.DataFrame(columns), REVIEW_TYPES)
    return reading


def _texts(reading: Reading) -> dict[str, pd.Series]:
    """The text to analyse, and what is taken out of it: sub-ratings, the rest of Google's form, an original."""
    plan = reading.plan
    columns = dict(read_texts(plan.cells("text")).items())
    if "details" in columns:
        columns[DETAILS] = columns.pop("details").astype("str")
        reading.notes.append(
            f'{plan.layout.title}: {columns[DETAILS].count():,} texts end in a form such as "Food: 5 Service: 4". '
            f'It gives their sub-ratings, and is kept apart from the text, as "{DETAILS}".'
        )
    if "translation" in plan.roles:
        translation = read_texts(plan.cells("translation"))["text"]
        columns[ORIGINAL_TEXT] = columns["text"].where(translation.notna() & (translation != columns["text"]))
        columns["text"] = translation.fillna(columns["text"])
    if "more_text" in plan.roles:
        first, second = columns["text"], clean_texts(plan.cells("more_text"))
        columns["text"] = (first + "\n" + second).fillna(first).fillna(second)
    return columns


def other_columns(plan: Plan, reserved: Iterable[str] = _OURS) -> pd.DataFrame:
    """The columns that have no role, but for empty ones and row numbers, under names that clash with none of ours."""
    cells, reserved = plan.layout.cells, [name.casefold() for name in reserved]
    others: dict[str, pd.Series] = {}
    for name in cells.columns:
        if name not in plan.roles.values() and cells[name].notna().any() and not _numbers_the_rows(name, cells[name]):
            free = f"{name} (in the file)" if name.casefold() in reserved else name
            others[unused_name(free, others)] = cells[name]
    return pd.DataFrame(others, index=cells.index)


def with_types(frame: pd.DataFrame, known: Iterable[str]) -> pd.DataFrame:
    """`frame` with its other columns as numbers or booleans where they are such."""
    return frame.assign(**{name: typed(frame[name].astype("str")) for name in frame.columns.difference([*known])})


def _numbers_the_rows(name: str, cells: pd.Series) -> bool:
    nameless = name in ("column 1", "#") or read_header(name).meanings == {"index"}
    return nameless and bool((contains(cells, r"^\d+(?:\.0)?$") | cells.isna()).mean() > 0.9)


def _ratings(reading: Reading, options: ReadOptions) -> dict[str, pd.Series]:
    plan, ratings = reading.plan, {}
    if plan.rivals:
        raise _which_rating(plan)
    told = options.rating_scale or _scale_of_source(reading, options)
    for role in ("rating", "spare_rating", *SUB_RATINGS):
        if role in plan.roles:
            ratings[role], scale = parse_ratings(
                plan.cells(role), name=plan.roles[role], scale=told if role == "rating" or (told or 0) > 2 else None
            )
            if role == "rating":
                reading.report.rating_scale = scale
                _note_unreadable(reading, "rating", ratings[role])
    if (spare := ratings.pop("spare_rating", None)) is not None:
        ratings["rating"] = ratings.get("rating", spare).fillna(spare)
    if len(ratings) > 1 and "rating" not in ratings and "rating" not in plan.given:
        names = ", ".join(f'"{plan.roles[role]}"' for role in ratings)
        reading.notes.append(f"{plan.layout.title} has no overall rating, so the mean of {names} stands in for it.")
        ratings["rating"] = pd.DataFrame(ratings).mean(axis=1)
    return ratings


def _which_rating(plan: Plan) -> Question:
    names = [name for name in plan.layout.cells.columns if name in (plan.roles["rating"], *plan.rivals)]
    listed = ", ".join(f'"{name}"' for name in names)
    return Question(
        "Which column is the overall rating?",
        reason=f"{plan.layout.title}: any of {listed} could be the overall rating.",
        advice="Name it with --column rating=NAME (columns in Python).",
        answers={name: {"corrections": {plan.layout.signature: {"columns": {"rating": name}}}} for name in names},
    )


def _which_scale(plan: Plan, highest: float) -> Question:
    return Question(
        "What are the ratings out of?",
        reason=f'{plan.layout.title}: "{plan.roles["rating"]}" goes up to {highest:g}, which is no usual scale.',
        advice=f"Give --rating-scale {highest:g} or --rating-scale 10 (rating_scale in Python).",
        answers={f"Out of {scale:g}": {"rating_scale": scale} for scale in (highest, 10)},
    )


def _scale_of_source(reading: Reading, options: ReadOptions) -> float | None:
    """The scale of the source's earlier exports, where this one's could only be guessed."""
    plan, report = reading.plan, reading.report
    if "rating" not in plan.roles:
        return None
    cells, name = plan.cells("rating"), plan.roles["rating"]
    written = as_written(cells)
    if written["value"].isna().all() or scale_is_stated(written, name):
        return None
    stars, report.rating_scale = parse_ratings(cells, name=name)
    report.highest_rating = written["value"][stars.notna()].max() if stars.notna().any() else 0
    report.zero_ratings = int((written["value"] == 0).sum())
    if scale_is_doubtful(written, report.rating_scale):
        known = earlier_scale(report, options.earlier.layouts)
        if not known or known < report.highest_rating:
            raise _which_scale(plan, written["value"].max())
    return carried_scale(report, options.earlier.layouts)


def _dates(reading: Reading, options: ReadOptions) -> dict[str, pd.Series]:
    plan = reading.plan
    if "date" not in plan.roles:
        return {}
    files, export_dates = plan.layout.files, find_export_dates(plan, options.export_date)
    order = options.date_order or earlier_date_order(reading.report, options.earlier.layouts)
    witnesses = (plan.layout.cells[name] for name, like in plan.resembling.items() if like == "date")
    dates = parse_dates(plan.cells("date"), files=files, export_dates=export_dates, order=order, witnesses=witnesses)
    reading.report.date_order, reading.relative = dates.order, dates.relative
    reading.export_date = max((export_dates[file] for file in files[dates.relative].unique()), default=None)
    _note_unreadable(reading, "date", dates.values)

    future = in_the_future(dates.values)
    _note_missing(reading, "date", plan.cells("date")[future], "cannot be right, being in the future")
    dates.values, dates.relative = dates.values.mask(future), dates.relative & ~future

    precision = dates.precision.mask(future)
    exact = dates.values[(precision == "day") & ~dates.relative]
    piled = [true_precision(exact)]
    if piled[0] is None and len(export_dates) > 1:  # each file may have been scraped on a day of its own
        piled = [true_precision(of_file) for _, of_file in exact.groupby(files[exact.index], observed=True)]
    if found := [part for part in piled if part is not None]:
        precision = pd.concat(found).reindex(precision.index).fillna(precision)
        rough = precision.isin(["month", "year"]).sum()
        reading.notes.append(
            f"{plan.layout.title}: the dates look exact but pile up on a few days, as happens when they are computed "
            f'from "2 years ago". {rough:,} of them are taken as right only to the month or the year.'
        )
    return {"date": dates.values, "date_precision": precision}


def _note_unreadable(reading: Reading, role: str, parsed: pd.Series) -> None:
    unread = without(reading.plan.cells(role)[parsed.isna()], [reading.plan.roles[role]]).dropna()
    _note_missing(reading, role, unread, "could not be read")


def _note_missing(reading: Reading, role: str, unread: pd.Series, why: str) -> None:
    layout = reading.plan.layout
    if len(unread):
        row, example = unread.index[0], unread.iloc[0][:40]
        count = f"1 {role}" if len(unread) == 1 else f"{len(unread):,} {role}s"
        reading.notes.append(
            f'{layout.files[row]}: {count} {why}, such as "{example}" on line {layout.lines[row]}. '
            f"Such a review has no {role}."
        )


def _site_in_name(files: pd.Series) -> pd.Series:
    sites = pd.Series([site_of(file) for file in files.cat.categories], dtype="str")
    return sites.iloc[files.cat.codes].set_axis(files.index)

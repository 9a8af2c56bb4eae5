"""Bringing in reviews: drop files, see how they are read, correct that, and start."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.guard import action
from dashboard.views.data.report import show_account
from dashboard.views.data.upload import files as data_import_files
from dashboard.views.data.upload import roles, start
from dashboard.views.data.upload.choices import stored
from dashboard.widgets.elements import panel
from dashboard.wording import day, plain
from dashboard.wording.reading import contents
from engine.errors import UserError
from engine.ingest.dataset import Dataset
from engine.ingest.layouts import Upload, load_upload
from engine.ingest.options import ReadOptions
from engine.ingest.outlook import Outlook, Summary, outlook, summarise
from engine.ingest.read import NoReviewColumns, build_dataset
from engine.ingest.report import Report
from engine.ingest.roles import memory
from engine.ingest.roles.plan import Plan, make_plans
from engine.ingest.staging import Staged
from engine.ingest.values.dates import AmbiguousDates

_PROSPECTS = {
    "good": ":green[:material/check_circle:]",
    "thin": ":orange[:material/error:]",
    "none": ":gray[:material/block:]",
}
_PREVIEWED = {"name": "Restaurant", "user_name": "Reviewer", "date": "Date", "rating": "Stars", "text": "Review"}
_SCALES: list[float | None] = [None, 3, 4, 5, 6, 7, 10, 20, 50, 100]
_ROWS_PREVIEWED = 5
_KEPT_SECONDS = 1800


def render() -> None:
    staged = data_import_files.render()
    if staged is None:
        return
    options = staged.choices.reading.model_copy(update={"corrections": memory.recall()})
    try:
        upload = _load(staged.fingerprint, staged)
    except UserError as error:
        st.error(plain(error), title="This file cannot be read", icon=":material/error:")
        return
    plans = _plan(staged.fingerprint, repr(options.corrections), upload, options)
    if start.adds(staged, plans):
        options = options.model_copy(update={"earlier": session.whole().report})
    try:
        dataset, summary, prospects = _build(staged.fingerprint, options.model_dump_json(), upload, plans, options)
    except AmbiguousDates as question:
        _ask_date_order(staged, question)
    except NoReviewColumns as error:
        st.warning(f"{plain(error.problem)} Say below which columns they are.", icon=":material/help:")
    except UserError as error:
        st.error(plain(error), icon=":material/error:")
        _offer_corrections(staged, Report())
    else:
        with panel(contents(summary), "A few of them as they were read, and what they are enough for."):
            _show_preview(dataset)
            _show_outlook(prospects)
            _offer_corrections(staged, dataset.report)
        if start.render(staged, dataset, plans):
            for cache in (_load, _plan, _build):
                cache.clear()
            st.rerun()
        show_account(dataset.report, dataset.set_aside)
    roles.render(staged, plans)


# One import is kept in memory, so that a changed choice does not read the files again.
@st.cache_resource(max_entries=1, ttl=_KEPT_SECONDS, show_spinner="Opening the files…")
def _load(files: object, _staged: Staged) -> Upload:
    return load_upload(_staged.paths)


@st.cache_resource(max_entries=1, ttl=_KEPT_SECONDS, show_spinner="Looking at the columns…")
def _plan(files: object, corrections: str, _upload: Upload, _options: ReadOptions) -> list[Plan]:
    return make_plans(_upload.layouts, _options)


@st.cache_resource(max_entries=1, ttl=_KEPT_SECONDS, show_spinner="Reading the reviews…")
def _build(
    files: object, options: str, _upload: Upload, _plans: list[Plan], _options: ReadOptions
) -> tuple[Dataset, Summary, list[Outlook]]:
    dataset = build_dataset(_upload, _plans, _options)
    return dataset, summarise(dataset), outlook(dataset)


def _ask_date_order(staged: Staged, question: AmbiguousDates) -> None:
    caption = "The other dates do not settle it. Your answer holds for all of them."
    with panel(f"Which day is {plain(question.example)}?", caption), st.container(horizontal=True):
        for order, meaning in question.readings.items():
            st.button(
                day(pd.Timestamp(meaning)), key=order, on_click=action(staged.choose), kwargs={"date_order": order}
            )


def _show_preview(dataset: Dataset) -> None:
    some = dataset.reviews.iloc[:: max(1, len(dataset.reviews) // _ROWS_PREVIEWED)].head(_ROWS_PREVIEWED)
    some = some.assign(
        name=some["venue_id"].map(dataset.venues.set_index("venue_id")["name"]),
        user_name=some["user_name"].fillna(some["user_id"]),
        date=[day(*known) or None for known in zip(some["date"], some["date_precision"], strict=True)],
    )
    st.dataframe(
        some[[*_PREVIEWED]].dropna(axis=1, how="all"),
        column_config=_PREVIEWED | {"text": st.column_config.TextColumn("Review", width="large")},
        hide_index=True,
        placeholder="–",
        alt="Some of the reviews",
    )


def _show_outlook(prospects: list[Outlook]) -> None:
    with st.container(gap=None):
        for part in prospects:
            with st.container(horizontal=True):
                st.markdown(f"{_PROSPECTS[part.prospect]} &nbsp;**{part.feature}**", width=200)
                st.markdown(plain(part.reason), width="stretch")


def _offer_corrections(staged: Staged, report: Report) -> None:
    """The reader's decisions about values. Each appears only where it matters."""
    chosen = staged.choices.reading
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if report.export_date:
            st.date_input(
                "Exported on",
                report.export_date,
                min_value="2000-01-01",
                format="YYYY-MM-DD",
                width=200,
                help="Dates such as “3 weeks ago” count from this day.",
                **stored(staged, "export_date", about=hash(staged.fingerprint)),
            )
        if chosen.rating_scale or any(layout.rating_scale for layout in report.layouts):
            st.selectbox(
                "Ratings are out of",
                _SCALES,
                index=_SCALES.index(chosen.rating_scale),
                format_func=lambda scale: str(scale) if scale else "What the values suggest",
                width=240,
                **stored(staged, "rating_scale"),
            )
        if chosen.date_order:
            st.button(
                "Choose the order of day and month again", on_click=action(staged.choose), kwargs={"date_order": None}
            )

"""Bringing in reviews: drop files, see how they are read, correct that, and start."""

import streamlit as st

from dashboard import session
from dashboard.views.data.report import show_account
from dashboard.views.data.upload import files as data_import_files
from dashboard.views.data.upload import questions, roles, start
from dashboard.widgets.elements import panel
from dashboard.wording import day, plain
from dashboard.wording.reading import contents
from engine.errors import UserError
from engine.ingest.dataset import Dataset
from engine.ingest.layouts import Upload, load_upload
from engine.ingest.options import ReadOptions
from engine.ingest.outlook import Outlook, Summary, outlook, summarise
from engine.ingest.questions import Question
from engine.ingest.read import NoReviewColumns, build_dataset
from engine.ingest.report import Report
from engine.ingest.roles import memory
from engine.ingest.roles.plan import Plan, make_plans
from engine.ingest.staging import Staged

_PROSPECTS = {
    "good": ":green[:material/check_circle:]",
    "thin": ":orange[:material/error:]",
    "none": ":gray[:material/block:]",
}
_PREVIEWED = {"name": "Restaurant", "user_name": "Reviewer", "date": "Date", "rating": "Stars", "text": "Review"}
_ROWS_PREVIEWED = 5
_KEPT_SECONDS = 1800


def render() -> None:
    staged = data_import_files.render()
    if staged is None:
        return
    options = staged.choices.reading.model_copy(update={"corrections": memory.recall()})
    try:
        upload = _load(staged.fingerprint, options.encoding, staged)
        asked = options.model_dump_json(include={"corrections", "encoding", "branch_column"})
        plans = _plan(staged.fingerprint, asked, upload, options)
    except UserError as error:
        if isinstance(error, Question):
            questions.ask(staged, error)
        else:
            st.error(plain(error), title="This file cannot be read", icon=":material/error:")
        questions.offer_corrections(staged, Report(), encoding=isinstance(error, Question))
        return
    if start.adds(staged, plans):
        options = options.model_copy(update={"earlier": session.whole().report})
    try:
        dataset, summary, prospects = _build(staged.fingerprint, options.model_dump_json(), upload, plans, options)
    except Question as question:
        questions.ask(staged, question)
    except NoReviewColumns as error:
        st.warning(f"{plain(error.problem)} Say below which columns they are.", icon=":material/help:")
        questions.offer_corrections(staged, Report(), encoding=True)
    except UserError as error:
        st.error(plain(error), icon=":material/error:")
        questions.offer_corrections(staged, Report())
    else:
        with panel(contents(summary), "A few of them as they were read, and what they are enough for."):
            _show_preview(dataset)
            _show_outlook(prospects)
            questions.offer_corrections(staged, dataset.report)
        if start.render(staged, dataset, plans):
            for cache in (_load, _plan, _build):
                cache.clear()
            st.rerun()
        show_account(dataset.report, dataset.set_aside)
    roles.render(staged, plans)


# One import is kept in memory, so that a changed choice does not read the files again.
@st.cache_resource(max_entries=1, ttl=_KEPT_SECONDS, show_spinner="Opening the files…")
def _load(files: object, encoding: str | None, _staged: Staged) -> Upload:
    return load_upload(_staged.paths, encoding=encoding)


@st.cache_resource(max_entries=1, ttl=_KEPT_SECONDS, show_spinner="Looking at the columns…")
def _plan(files: object, options: str, _upload: Upload, _options: ReadOptions) -> list[Plan]:
    return make_plans(_upload.layouts, _options)


@st.cache_resource(max_entries=1, ttl=_KEPT_SECONDS, show_spinner="Reading the reviews…")
def _build(
    files: object, options: str, _upload: Upload, _plans: list[Plan], _options: ReadOptions
) -> tuple[Dataset, Summary, list[Outlook]]:
    dataset = build_dataset(_upload, _plans, _options)
    return dataset, summarise(dataset), outlook(dataset)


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
    with st.container(gap="xsmall"):
        for part in prospects:
            with st.container(horizontal=True, gap=None):
                st.markdown(f"{_PROSPECTS[part.prospect]} &nbsp;**{part.feature}**", width=215)
                st.markdown(plain(part.reason), width="stretch")

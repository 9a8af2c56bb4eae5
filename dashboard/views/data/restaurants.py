"""The Restaurants tab: merging two that are one, and adding a table of their names and facts."""

import tempfile
from pathlib import Path

import pandas as pd
import streamlit as st

from dashboard import session, state
from dashboard.guard import action
from dashboard.views.data.upload.venues import labels_of
from dashboard.views.data.waiting import is_busy
from dashboard.widgets.elements import panel
from dashboard.widgets.encodings import ask_encoding
from dashboard.wording import plain
from dashboard.wording.additions import details, outcome, title
from engine.analysis import additions
from engine.analysis.analysis import Analysis
from engine.ingest.dataset import Dataset
from engine.ingest.history.changes import Change
from engine.ingest.lookalikes import lookalikes, reviewed_venues
from engine.ingest.questions import Question
from engine.ingest.staging import safe_name

_SUGGESTIONS_SHOWN = 10
_TABLES = "venue tables dropped"


def render(analysis: Analysis) -> None:
    busy = is_busy(analysis, "Restaurants can be merged, and a table added,")
    venues, suggested = session.ask_of(analysis, _venues)
    if len(venues) > 1:
        with panel("Merge two that are one", "For a restaurant on two sites, or under two names. It can be undone."):
            _merges(analysis, labels_of(venues), suggested, busy=busy)
    caption = "Any file with a column of their ids or names. Its names, cuisines, prices and places are taken over."
    with panel("Add a table of the restaurants", caption):
        key = f"venue table {st.session_state.get(_TABLES, 0)}"  # a new key empties the drop zone
        st.file_uploader(
            "A table of the restaurants",
            key=key,
            on_change=action(_add_table),
            args=(analysis, key),
            disabled=busy,
            label_visibility="collapsed",
        )
        if st.session_state.get(key) and (question := st.session_state.get(f"{key} question")):
            answer = f"{key} encoding of {st.session_state[key].file_id}"
            ask_encoding(question, key=answer, on_change=action(_add_table), args=(analysis, key), disabled=busy)


def _venues(analysis: Analysis) -> tuple[pd.DataFrame, list[tuple[str, str]]]:
    """A restaurant whose reviews name no site is told apart by the addition that brought it."""
    reviews = analysis.query("SELECT venue_id, source, added FROM reviews").astype({"source": "str"})
    came_with = {addition.number: title(addition) for addition in analysis.additions}
    if len(came_with) > 1:
        reviews["source"] = reviews["source"].fillna(reviews["added"].map(came_with))
    venues = reviewed_venues(Dataset(reviews, analysis.query("SELECT * FROM venues")))
    return venues, lookalikes(venues)


def _merges(analysis: Analysis, labels: dict[str, str], suggested: list[tuple[str, str]], *, busy: bool) -> None:
    def button(label: str, this: str | None, into: str | None, key: str) -> None:
        ready = this and into and this != into and not busy
        st.button(label, key=key, disabled=not ready, on_click=action(_merge), args=(analysis, this, into))

    for one, other in suggested[:_SUGGESTIONS_SHOWN]:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"{plain(labels[one])} looks like {plain(labels[other])}", width="stretch")
            button("Merge", one, other, f"merge later {one} {other}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        this = st.selectbox("This restaurant", [*labels], index=None, format_func=labels.__getitem__)
        into = st.selectbox("becomes part of", [*labels], index=None, format_func=labels.__getitem__)
        button("Merge these", this, into, "merge later")


def _merge(analysis: Analysis, this: str, into: str) -> None:
    _go_on(additions.merge_venues(analysis.root, this, into))


def _add_table(analysis: Analysis, key: str) -> None:
    """The file stays in the drop zone only while its encoding is being asked for."""
    if not (file := st.session_state.get(key)):
        return
    encoding = st.session_state.get(f"{key} encoding of {file.file_id}")
    st.session_state[_TABLES] = st.session_state.get(_TABLES, 0) + 1
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, safe_name(file.name).name)
        path.write_bytes(file.getvalue())
        try:
            _go_on(additions.add_venues(path, analysis.root, encoding=encoding))
        except Question as question:
            if not all("encoding" in answer for answer in question.answers.values()):
                raise
            st.session_state[_TABLES] -= 1
            st.session_state[f"{key} question"] = question


def _go_on(change: Change) -> None:
    if not change.matters:
        st.toast("That table says nothing new about these restaurants.", icon=":material/info:")
        return
    session.rerun_analysis()
    st.toast(plain(" ".join([outcome(change.addition), *details(change.addition)])), icon=":material/check:")
    state.change(tab="additions")

"""Choosing the open analysis, and following its run."""

from contextlib import suppress
from pathlib import Path

import streamlit as st

from dashboard import session, state
from dashboard.guard import NothingToShow, action, guarded
from dashboard.shell import filters, navigation
from dashboard.shell.access import named_analysis, sign_in_list
from dashboard.shell.demo import demo_folder
from dashboard.widgets import controls
from dashboard.wording import counted
from engine.analysis import library
from engine.analysis.filters import EVERYTHING
from engine.analysis.manifest import Manifest, read_manifest
from engine.analysis.stage_list import STAGES
from engine.errors import Damaged
from engine.insights.restaurants.ratings import totals

_NO_ANALYSIS = "The analysis “{}” is not here. It may have been deleted, or not shared. Choose another in the sidebar."


def render(*, filtered: bool) -> None:
    folders = _folders()
    if not folders and sign_in_list() and not session.can_edit():
        raise NothingToShow("No analysis is shared with you. Ask the analyst who runs this dashboard.")
    if not folders:
        with st.spinner("Inventing a city to show you around"):
            demo_folder()
        folders = _folders()
    if state.current().analysis is None:
        state.pin(analysis=session.id_of(next(iter(folders))))
    with st.sidebar:
        navigation.menu()
        session.open_folder(_choose(folders))
        st.session_state[session.FILTER] = filters.render() if filtered else EVERYTHING
        analysis = session.current()
        manifest = analysis.manifest
        with suppress(Damaged):  # the page says so, and the Data page must stay in reach to repair it
            kept = session.ask_of(session.whole(), totals)
            st.caption(f"{counted(kept.reviews, 'review')} of {counted(kept.venues, 'restaurant')}")
        if manifest.invented:
            st.badge("Invented demo data", icon=":material/theater_comedy:", color="violet")
        if analysis.running:
            _follow(analysis.revision)
        elif "stopped" in analysis.stages.values() and session.can_edit():
            st.button("Resume the analysis", icon=":material/play_arrow:", on_click=action(session.rerun_analysis))


def _choose(folders: dict[Path, str]) -> Path:
    """Filters and choices belong to one analysis, so another starts without them."""
    by_id = {session.id_of(folder): folder for folder in folders}
    chosen = controls.choose_subject(
        "Analysis",
        "analysis",
        {name: folders[folder] for name, folder in by_id.items()},
        missing=_NO_ANALYSIS.format,
        also={name: None for name in state.current().query() if name not in ("tab", "upload")},
        label_visibility="collapsed",
    )
    return by_id[chosen]


def _folders() -> dict[Path, str]:
    """The analyses that this person may open, each with a label that is its alone; the default comes first."""
    found = {folder: entry for folder, entry in library.list_analyses().items() if isinstance(entry, Manifest)}
    found = {folder: entry for folder, entry in found.items() if session.may_open(folder)}
    if (named := named_analysis()) and session.may_open(named) and (not found or named.exists()):
        found = {named: read_manifest(named)} | found
    return library.labels(found)


@st.fragment(run_every=1)
@guarded
def _follow(shown_revision: str) -> None:
    """Shows the run's progress, and redraws the page whenever there is more to show."""
    analysis = session.current()
    if not analysis.running or analysis.revision != shown_revision:
        st.rerun()
    records = analysis.records
    left = {name: record for name, record in records.items() if record.state in ("waiting", "running")}
    done = len(records) - len(left) + sum(record.progress for record in left.values() if record.state == "running")
    st.progress(done / len(records) if left else 0.0, STAGES[next(iter(left))].title if left else "Updating")

"""Choosing the open analysis, and following its run."""

import os
from pathlib import Path

import streamlit as st

from dashboard import session
from dashboard.shell import filters
from dashboard.shell.demo import demo_folder
from dashboard.shell.server import EXTRA_FOLDER
from dashboard.wording import counted
from engine.analysis import library
from engine.analysis.filters import EVERYTHING
from engine.analysis.manifest import Manifest, read_manifest
from engine.analysis.stage_list import STAGES

_CHOICE = "analysis"


def render(*, filtered: bool) -> None:
    with st.sidebar:
        _choose()
        st.session_state[session.FILTER] = filters.render() if filtered else EVERYTHING
        analysis = session.current()
        manifest = analysis.manifest
        st.caption(f"{counted(manifest.n_reviews, 'review')} of {counted(manifest.n_venues, 'restaurant')}")
        if manifest.invented:
            st.badge("Invented demo data", icon=":material/theater_comedy:", color="violet")
        if analysis.running:
            _follow(analysis.revision)
        elif "stopped" in analysis.stages.values() and session.can_edit():
            st.button("Resume the analysis", icon=":material/play_arrow:", on_click=session.rerun_analysis)


def _choose() -> None:
    folders = _folders()
    if not folders:
        with st.spinner("Inventing a city to show you around"):
            demo_folder()
        folders = _folders()
    labels = {folder: label for label, folder in folders.items()}
    wanted = st.session_state.pop(session.OPEN_NEXT, None)
    if wanted in labels:
        st.session_state[_CHOICE] = labels[wanted]
    elif (st.session_state.get(_CHOICE) or st.query_params.get(_CHOICE)) not in folders:
        st.session_state[_CHOICE] = next(iter(folders))
    # With no default, the choice is always in the URL, so a tab keeps its analysis when another tab starts a new one.
    chosen = st.selectbox(
        "Analysis",
        list(folders),
        index=None,
        required=True,
        key=_CHOICE,
        bind="query-params",
        label_visibility="collapsed",
    )
    st.session_state[session.OPEN] = folders.get(chosen or "", next(iter(labels)))


def _folders() -> dict[str, Path]:
    """The analyses that can be opened, by a label that is theirs alone; the default comes first."""
    found = {folder: entry for folder, entry in library.list_analyses().items() if isinstance(entry, Manifest)}
    if extra := os.environ.get(EXTRA_FOLDER):
        # A viewer sees the analysis that was shared, and not the analyst's others.
        found = found if session.can_edit() else {}
        if not found or Path(extra).exists():
            found = {Path(extra): read_manifest(Path(extra))} | found
    labels: dict[Path, str] = {}
    for folder in sorted(found, key=lambda folder: found[folder].created):
        name = found[folder].name
        labels[folder] = f"{name} ({folder.name[-6:]})" if name in labels.values() else name
    return {labels[folder]: folder for folder in found}


@st.fragment(run_every=1)
def _follow(shown_revision: str) -> None:
    """Shows the run's progress, and redraws the page whenever there is more to show."""
    analysis = session.current()
    if not analysis.running or analysis.revision != shown_revision:
        st.rerun()
    records = analysis.records
    left = {name: record for name, record in records.items() if record.state in ("waiting", "running")}
    done = len(records) - len(left) + sum(record.progress for record in left.values() if record.state == "running")
    st.progress(done / len(records) if left else 0.0, STAGES[next(iter(left))].title if left else "Updating")

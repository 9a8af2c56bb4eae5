"""The analyses in the data folder: reopen one, or delete it."""

import io
from functools import partial
from pathlib import Path

import streamlit as st

from dashboard import session, state
from dashboard.guard import action, guarded, permitted
from dashboard.shell.demo import demo_folder
from dashboard.wording import counted, day, plain
from engine.analysis import archive, job, library
from engine.analysis.manifest import Manifest
from engine.errors import UserError


def render() -> None:
    stored = library.list_analyses()
    labels = library.labels({folder: entry for folder, entry in stored.items() if isinstance(entry, Manifest)})
    for folder, entry in stored.items():
        name = labels.get(folder, folder.name)
        is_open = folder == st.session_state[session.OPEN]
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(name)}**  \n:gray[{_summary(entry)}]", width="stretch")
            if is_open:
                st.badge("Open now", color="violet")
            elif isinstance(entry, Manifest):
                st.button("Open", key=f"open {folder}", on_click=action(_open), args=(folder,))
            if isinstance(entry, Manifest):
                st.download_button(
                    "Pack",
                    permitted(partial(_packed, folder)),
                    file_name=folder.name + archive.SUFFIX,
                    help="One file for a colleague. It holds the reviews, the reviewers' names and your edits.",
                    disabled=job.is_running(folder),
                    key=f"pack {folder}",
                    on_click="ignore",
                    icon=":material/package_2:",
                    type="tertiary",
                )
            if st.button("Delete", key=f"delete {folder}", icon=":material/delete:", type="tertiary"):
                _confirm(folder, name)
    if not any(isinstance(entry, Manifest) and entry.invented for entry in stored.values()):
        st.button("Open the demo city", on_click=action(lambda: _open(demo_folder())))
    if file := st.file_uploader(
        "Open an analysis that a colleague packed", archive.SUFFIX, key=f"packed {len(stored)}"
    ):
        _open(archive.unpack(file))
        st.rerun()
    st.caption(f"Analyses are kept in {plain(library.analyses_folder())}")


def _open(folder: Path) -> None:
    session.switch_to(folder, tab="analyses")


def _packed(folder: Path) -> bytes:
    file = io.BytesIO()
    archive.pack(folder, file)
    return file.getvalue()


def _summary(entry: Manifest | UserError) -> str:
    if isinstance(entry, UserError):
        return plain(entry)
    size = f"{counted(entry.n_reviews, 'review')} of {counted(entry.n_venues, 'restaurant')}"
    return f"{size} · started {day(entry.created.astimezone())}"


@st.dialog("Delete this analysis?")
@guarded
def _confirm(folder: Path, name: str) -> None:
    st.markdown(f"**{plain(name)}** goes for good, with every name and correction typed into it. Your own files stay.")
    if st.button("Delete for good", type="primary"):
        if folder.exists():
            library.delete(folder)
        if folder == st.session_state[session.OPEN]:
            state.show(state.State(tab="analyses"))
        st.rerun()

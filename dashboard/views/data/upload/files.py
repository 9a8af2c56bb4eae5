"""The drop zone. Files go to disk at once, and the URL holds their token."""

from functools import partial

import streamlit as st

from dashboard import state
from dashboard.guard import action
from dashboard.views.data.upload.choices import NO_VENUE_CHOICES
from dashboard.widgets.elements import confirm
from dashboard.wording import plain
from engine.ingest import limits
from engine.ingest.files.load import FORMATS
from engine.ingest.staging import Staged

_DROPS = "import drops"
_FILES_LISTED = 12


def render() -> Staged | None:
    """The import under way, if it has any files."""
    staged = Staged.find(state.current().upload)
    if staged and not staged.paths:
        staged = None

    key = f"import files {st.session_state.get(_DROPS, 0)}"  # a new key empties the drop zone
    st.file_uploader(
        "More files" if staged else "Drop an export from Google, TripAdvisor, Yelp, a scraper or your own spreadsheet",
        accept_multiple_files="directory" if st.session_state.get("import folder") else True,
        max_upload_size=limits.FILE_BYTES // 1_000_000,
        key=key,
        on_change=action(_stage),
        args=(staged, key),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle("Pick a whole folder", key="import folder")
        if staged:
            _list_files(staged)
    if not staged:
        st.caption(
            f"{FORMATS}. Drop many at once, with a table of the restaurants if you have one. "
            "A review needs only a rating or a text; you will see how the columns were understood before anything runs."
        )
    return staged


def _stage(staged: Staged | None, key: str) -> None:
    """A run's progress redraws the page, which can cut this short and call it again. Both calls fill one import."""
    staged = staged or Staged.find(st.session_state.get(f"{key} token")) or Staged.create()
    st.session_state[f"{key} token"] = staged.token
    for file in st.session_state[key] or []:
        staged.add(file.name, file.getvalue())
    state.change(upload=staged.token)
    st.session_state[_DROPS] = st.session_state.get(_DROPS, 0) + 1


def _list_files(staged: Staged) -> None:
    paths = staged.paths
    for path in paths[:_FILES_LISTED]:
        st.button(
            plain(path.name),
            icon=":material/close:",
            help="Remove this file",
            key=f"remove {path.name}",
            on_click=action(_remove),
            args=(staged, path.name),
        )
    if len(paths) > _FILES_LISTED:
        st.caption(f"and {len(paths) - _FILES_LISTED:,} more", width="content")
    if len(paths) > 1:
        question = "Remove all these files from the import, with your choices about them?"
        confirm("Remove all", question, partial(_discard, staged), key="import", answer="Yes, remove them")


def _remove(staged: Staged, name: str) -> None:
    staged.remove(name)
    if staged.paths:
        staged.choose(branch_column=None, **NO_VENUE_CHOICES)
    else:
        _discard(staged)


def _discard(staged: Staged) -> None:
    staged.discard()
    state.change(upload=None)

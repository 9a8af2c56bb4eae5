"""The analysis that this browser tab has open."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, Concatenate

import streamlit as st

from dashboard import cache, state
from dashboard.cache import Answer, Arguments, CachedAnalysis, CachedViewedAnalysis
from dashboard.shell.access import Permit, Visitor
from dashboard.wording import plain
from engine.analysis import additions, job, library
from engine.analysis.analysis import Analysis, open_analysis
from engine.analysis.filters import EVERYTHING, Filter
from engine.analysis.folder import save_dataset
from engine.analysis.settings import Settings
from engine.analysis.sharing.choices import Shown
from engine.analysis.stage_list import STAGES
from engine.errors import UserError
from engine.ingest.dataset import Dataset

OPEN = "open_folder"  # keys of the session state
FILTER = "filter"
_PERMIT = "permit"


def permit() -> Permit | None:
    """What the page was last drawn under."""
    return st.session_state.get(_PERMIT)


def can_edit() -> bool:
    return bool((given := permit()) and given.can_edit)


def admit(visitor: Visitor) -> bool:
    """Whether this person may be here. The analysis that they had open stays open, if they may still see it."""
    given = st.session_state[_PERMIT] = visitor.permit(st.session_state.get(OPEN)) or visitor.permit()
    return given is not None


def may_open(folder: Path) -> Permit | None:
    return given.visitor.permit(folder) if (given := permit()) else None


def open_folder(folder: Path) -> None:
    st.session_state[_PERMIT], st.session_state[OPEN] = may_open(folder), folder


def current() -> Analysis:
    """The open analysis, narrowed by the sidebar's filters on the pages that have them."""
    return _open(st.session_state.get(FILTER, EVERYTHING))


def whole() -> CachedAnalysis:
    """The open analysis, whatever the filters."""
    return _open(EVERYTHING)


def _open(only: Filter) -> CachedAnalysis:
    given = permit()
    if given is None or given.folder is None:
        raise UserError("This analysis is not shared with you.")
    return _opened(given.folder, only, None if given.can_edit else given.shown)


@lru_cache(maxsize=16)
def _opened(folder: Path, only: Filter, shown: Shown | None) -> CachedAnalysis:
    root = folder.resolve()
    return CachedAnalysis(root, only) if shown is None else CachedViewedAnalysis(root, only, shown=shown)


def require(*stages: str) -> Analysis:
    """The open analysis, if these stages have results. Otherwise the page says why, and ends here."""
    if not all(ready(stage) for stage in stages):
        st.stop()
    return current()


def ready(stage: str) -> bool:
    """Whether the stage has results; if not, says why in place."""
    analysis = current()
    if analysis.ran(stage):
        return True
    record, title = analysis.records.get(stage), STAGES[stage].title
    if record is None or record.state == "stopped":
        st.info("The analysis stopped before this step. Resume it in the sidebar.", icon=":material/pause_circle:")
    elif record.state == "skipped":
        st.info(plain(record.reason), title="Not available for this data", icon=":material/info:")
    elif record.state == "failed":
        st.error(plain(record.reason), title=f"“{title}” could not finish", icon=":material/error:")
    else:
        st.info(f"“{title}” is on its way. This fills in by itself.", icon=":material/hourglass_top:")
    return False


def ask(
    function: Callable[Concatenate[Any, Arguments], Answer], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Answer:
    """`function(analysis, ...)` for the open analysis, cached until its tables or edits change."""
    return ask_of(current(), function, *args, **kwargs)


ask_of = cache.ask


def rerun_analysis(*, settings: Settings | None = None, refit: bool = False) -> None:
    """Apply edits or new settings in the background. Call it from a callback, or follow it with `st.rerun()`."""
    if can_edit():
        job.start(current().root, settings=settings, refit=refit)


def change_settings(*assignments: str) -> None:
    """As `rerun_analysis`, with settings changed as on the command line: "name=value"."""
    rerun_analysis(settings=current().settings.changed(assignments))


def id_of(folder: Path) -> str:
    """What the URL calls an analysis. One from outside the data folder gives way to a namesake inside it."""
    stored = library.analyses_folder() / folder.name
    return f"{folder.name}-opened" if stored.exists() and stored.resolve() != folder.resolve() else folder.name


def switch_to(folder: Path, **changes: object) -> None:
    """Open this analysis, without the filters and choices of the last one."""
    state.show(state.State(analysis=id_of(folder)).changed(**changes))


def start_analysis(dataset: Dataset, *, name: str, settings: Settings | None = None) -> Analysis:
    """Store a new analysis in the data folder and start it in the background."""
    folder = library.new_folder(name)
    save_dataset(dataset, folder, name=name, settings=settings)
    job.start(folder)
    return open_analysis(folder)


def add_to_analysis(dataset: Dataset, *, anyway: bool = False, newest: bool = False) -> None:
    """Add an export to the open analysis, and analyse what it brought in the background."""
    folder = current().root
    if additions.add(dataset, folder, anyway=anyway, newest=newest).matters:
        job.start(folder)

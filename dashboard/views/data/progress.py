"""Each stage's progress, and stopping or resuming the run."""

import streamlit as st

from dashboard import session
from dashboard.guard import action, guarded
from dashboard.widgets import controls
from dashboard.widgets.elements import panel
from dashboard.wording import counted, plain
from engine.analysis import job
from engine.analysis.analysis import Analysis
from engine.analysis.manifest import StageRecord
from engine.analysis.stage_list import STAGES

_ICONS = {
    "waiting": ":gray[:material/schedule:]",
    "running": ":violet[:material/autorenew:]",
    "done": ":green[:material/check_circle:]",
    "skipped": ":gray[:material/do_not_disturb_on:]",
    "failed": ":red[:material/error:]",
    "stopped": ":orange[:material/pause_circle:]",
}


def render(analysis: Analysis) -> None:
    states, name = set(analysis.stages.values()), plain(analysis.name)
    running, unfinished = analysis.running, states & {"stopped", "failed"}
    title = f"Analysing {name}" if running else f"{name} is not finished" if unfinished else f"{name} is ready"
    caption = "Pages unlock as their steps finish. You can refresh or close this tab." if running else ""
    with panel(title, caption):
        st.fragment(guarded(_stages), run_every=1 if running else None)(analysis)
        with st.container(horizontal=True, vertical_alignment="center"):
            controls.link("overview", "Go to the overview", icon=":material/arrow_forward:")
            if running:
                st.button("Cancel", icon=":material/stop_circle:", on_click=action(job.cancel), args=(analysis.root,))
            elif unfinished:
                st.button(
                    "Resume", icon=":material/play_arrow:", type="primary", on_click=action(session.rerun_analysis)
                )
            elif analysis.manifest.fitted_through < analysis.manifest.additions:
                st.button(
                    "Learn from the added reviews too",
                    help="Added reviews go through the topics, dishes and words as first learned, and a small addition "
                    "through the recommenders too. This learns them again from all reviews, so topics may change.",
                    icon=":material/model_training:",
                    on_click=action(session.rerun_analysis),
                    kwargs={"refit": True},
                )


def _stages(analysis: Analysis) -> None:
    for name, record in analysis.records.items():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"{_ICONS[record.state]} {STAGES[name].title}", width=220)
            if record.state == "running":
                st.progress(record.progress, plain(record.reason))
            else:
                st.caption(_status(record, analysis))


def _status(record: StageRecord, analysis: Analysis) -> str:
    if record.state == "done" and record.output and (unseen := len(analysis.unseen_by(record.output))):
        return f"As fitted before the last {counted(unseen, 'new or edited review')}"
    if record.state == "done" and record.seconds is not None:
        return f"Done in {record.seconds:.1f} s"
    return record.state.capitalize() + (f": {plain(record.reason)}" if record.reason else "")

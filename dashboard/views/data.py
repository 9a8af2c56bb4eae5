import streamlit as st

from dashboard import session
from dashboard.elements import heading
from dashboard.sections import analyses, data_import, data_report, progress, screening

heading("Data", "Bring in reviews, and see how they were read. They never leave this computer.")
analysis = session.current()
if st.session_state.pop(session.JUST_STARTED, False):
    st.session_state["tab"] = "Progress"
adding, running, reading, screened, stored = st.tabs(
    ["Add reviews", "Progress", "How it was read", "Screening", "All analyses"],
    key="tab",
    on_change="rerun",
    bind="query-params",
)
if adding.open:
    with adding:
        data_import.render()
if running.open:
    with running:
        progress.render(analysis)
if reading.open:
    with reading:
        data_report.render(analysis)
if screened.open:
    with screened:
        if session.ready("screening"):
            screening.render(analysis)
if stored.open:
    with stored:
        analyses.render()

import streamlit as st

from dashboard import session
from dashboard.views.data import analyses, progress, report
from dashboard.views.data.screening import cases as screening
from dashboard.views.data.upload import steps as data_import
from dashboard.widgets.elements import heading, tabs

heading("Data", "Bring in reviews, and see how they were read. They never leave this computer.")
analysis = session.current()
if st.session_state.pop(session.JUST_STARTED, False):
    st.session_state["tab"] = "Progress"
tabs(
    {
        "Add reviews": data_import.render,
        "Progress": lambda: progress.render(analysis),
        "How it was read": lambda: report.render(analysis),
        "Screening": lambda: screening.render(analysis) if session.ready("screening") else None,
        "All analyses": analyses.render,
    }
)

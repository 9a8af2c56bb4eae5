import streamlit as st

from dashboard import session
from dashboard.elements import heading, tabs
from dashboard.sections import compare
from engine.insights.ratings import totals

heading("Side by side")
if session.ask(totals).venues < 2:
    st.info("Comparing takes two restaurants. Add a competitor's reviews on the Data page, or widen the filters.")
else:
    tabs({"A few restaurants": compare.side_by_side, "All, theme by theme": compare.all_themes})

import streamlit as st

from dashboard import session
from dashboard.views.compare import side_by_side
from dashboard.widgets.controls import tabs
from dashboard.widgets.elements import heading
from engine.insights.restaurants.ratings import totals

heading("Side by side")
if session.ask(totals).venues < 2:
    st.info("Comparing takes two restaurants. Add a competitor's reviews on the Data page, or widen the filters.")
else:
    tabs(
        {
            "few": ("A few restaurants", side_by_side.side_by_side),
            "themes": ("All, theme by theme", side_by_side.all_themes),
        }
    )

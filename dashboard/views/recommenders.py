import streamlit as st

from dashboard import session
from dashboard.elements import heading
from dashboard.sections import recommenders_boards as boards
from dashboard.sections import recommenders_guest as guest
from engine.insights.recommenders import fitted_models

heading("Recommenders", boards.summary())
session.require("recommenders")

best, lists, scores = st.tabs(
    ["Which is best", "One guest's lists", "All scores"], key="tab", on_change="rerun", bind="query-params"
)
if best.open:
    with best:
        if session.ready("evaluation"):
            boards.charts()
if lists.open:
    with lists:
        guest.render()
if scores.open:
    with scores:
        if session.ready("evaluation"):
            boards.tables()
        boards.glossary(session.ask(fitted_models))

import streamlit as st

from dashboard import session
from dashboard.elements import heading
from dashboard.sections import personas_cards, personas_feedback, personas_model, personas_try, personas_venue

TABS = {
    "Who they are": personas_cards.render,
    "Whom a restaurant draws": personas_venue.render,
    "Try it as a guest": personas_try.render,
    "Feedback": personas_feedback.render,
    "How they were found": personas_model.render,
}

heading("Personas", personas_cards.summary() if session.current().ran("personas") else "")
session.require("personas")

tabs = st.tabs(list(TABS), key="tab", on_change="rerun", bind="query-params")
for tab, render in zip(tabs, TABS.values(), strict=True):
    if tab.open:
        with tab:
            render()

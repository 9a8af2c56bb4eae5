"""From a recommendation to its explanation."""

import streamlit as st

from dashboard import session
from dashboard.wording.explanations import VOICES, WHY_TAB
from engine.insights.explanations.cases import explained_models
from engine.insights.explanations.evidence import catalogue
from engine.personality.pseudonyms import pseudonym

_HELP = "The reasons of today's model, which has learned from all the reviews"


def why_link(model: str, user_id: str, venue_id: str) -> None:
    """Shows nothing for a list model that has no explanations."""
    if model not in explained_models(session.current()):
        return
    query = {
        "explain": VOICES[model].title,
        "question": WHY_TAB,
        "guest": pseudonym(user_id),
        "venue": session.ask(catalogue)[venue_id],
    }
    st.page_link("views/explanations/page.py", label=":violet[Why?]", query_params=query, help=_HELP)

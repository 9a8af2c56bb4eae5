import streamlit as st

from dashboard import session
from dashboard.views.personality import match, phrases, spread, trust, venue
from dashboard.widgets.controls import tabs
from dashboard.widgets.elements import heading
from dashboard.wording import counted
from engine.insights.personality.profiles import coverage

TABS = {
    "restaurants": ("Restaurants", spread.restaurants),
    "one": ("One restaurant", venue.render),
    "reviewers": ("Reviewers", spread.reviewers),
    "words": ("Words behind a trait", phrases.render),
    "match": ("Does a match matter?", match.render),
    "trust": ("How far to trust this", trust.render),
}

heading("Personality")
session.require("personality")
covered = session.ask(coverage)
profiled = [(covered.scored_venues, "restaurant"), (covered.scored_reviewers, "reviewer")]
whose = " and ".join(counted(n, noun) for n, noun in profiled if n)
st.markdown(
    "How guests come across in writing, read from English reviews only. "
    + (f"There is enough text to profile **{whose}**. " if whose else "")
    + "Treat it as a hint about a crowd, never as a verdict on a person."
)
tabs(TABS)

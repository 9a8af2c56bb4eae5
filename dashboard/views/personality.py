import streamlit as st

from dashboard import session
from dashboard.elements import heading
from dashboard.sections import (
    personality_match,
    personality_phrases,
    personality_spread,
    personality_trust,
    personality_venue,
)
from dashboard.wording import counted
from engine.insights.personality import coverage

TABS = {
    "Restaurants": personality_spread.restaurants,
    "One restaurant": personality_venue.render,
    "Reviewers": personality_spread.reviewers,
    "Words behind a trait": personality_phrases.render,
    "Does a match matter?": personality_match.render,
    "How far to trust this": personality_trust.render,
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
tabs = st.tabs(list(TABS), key="tab", on_change="rerun", bind="query-params")
for tab, render in zip(tabs, TABS.values(), strict=True):
    if tab.open:
        with tab:
            render()

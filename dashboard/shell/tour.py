"""A short guided tour of the demo. Its stops come from the findings, so it shows what the analysis really found."""

import streamlit as st

from dashboard import session, state
from dashboard.guard import action
from dashboard.views.overview.findings import link_of
from dashboard.widgets import controls
from dashboard.wording import plain
from engine.insights.findings import findings

_ABOUT = {
    "drop": "This page says what to fix first, what changed and where rivals win. Every number opens its reviews.",
    "incident": "Reviews that need a person today are gathered here, whatever the average says.",
    "dish": "Every dish is found in the text, with what guests felt about it in that very clause.",
    "fakes": "Suspect reviewers are left out with the evidence shown, and one click restores them.",
    "personas": "Guests are sorted by where they eat. You can also play a guest and watch the suggestions change.",
}
_LAST = ("Now your own reviews. Drop any export here: it is analysed on this computer.", "data", {"tab": "add"})


def start_button() -> None:
    if not session.current().running:
        st.button("Take the tour", icon=":material/tour:", type="primary", on_click=action(_go), args=(1,))


def render() -> None:
    """The banner of the stop that the state names. Going to another page ends the tour."""
    if not (asked := controls.asked("tour")):
        return
    stops = _stops()
    for number, (about, _, _) in enumerate(stops, 1):
        if asked == [str(number)]:
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                st.markdown(f":violet-badge[Tour: {number} of {len(stops)}] {about}", width="stretch")
                if number < len(stops):
                    st.button("Next", type="primary", on_click=action(_go), args=(number + 1,))
                st.button("End the tour", type="tertiary", on_click=action(state.change), kwargs={"tour": None})


def _stops() -> list[tuple[str, str, dict[str, str]]]:
    found = {finding.kind: finding for finding in session.ask_of(session.whole(), findings)}
    chosen = [(found[kind], about) for kind, about in _ABOUT.items() if kind in found]
    stops = [*((f"**{plain(finding.headline)}.** {about}", *link_of(finding)[2:]) for finding, about in chosen), _LAST]
    return [stop for stop in stops if stop[1] != "data" or session.can_edit()]


def _go(number: int) -> None:
    """The findings are of all reviews, so the filters are cleared."""
    _, view, changes = _stops()[number - 1]
    state.go(view, **state.NO_FILTERS | changes, tour=number)

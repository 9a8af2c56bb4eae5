"""A short guided tour of the demo. Its stops come from the findings, so it shows what the analysis really found."""

import streamlit as st

from dashboard import session
from dashboard.views.overview.findings import link_of
from dashboard.wording import plain
from engine.insights.findings import findings

_STOP = "tour_stop"
_ABOUT = {
    "drop": "This page says what changed, what to fix first and where rivals win. Click any dot for its reviews.",
    "illness": "Reviews that need a person today are gathered here, whatever the average says.",
    "dish": "Every dish is found in the text, with what guests felt about it in that very clause.",
    "fakes": "Suspect reviewers are left out with the evidence shown, and one click restores them.",
    "personas": "Guests are sorted by where they eat. You can also play a guest and watch the suggestions change.",
}
_LAST = ("Now your own reviews. Drop any export here: it is analysed on this computer.", "data", {"tab": "Add reviews"})


def start_button() -> None:
    if not session.current().running:
        st.button("Take the tour", icon=":material/tour:", type="primary", on_click=_go, args=(0,))


def render(view: str) -> None:
    """The banner of the current stop. Going to another page ends the tour."""
    index = st.session_state.get(_STOP)
    if index is None:
        return
    stops = _stops()
    if index >= len(stops) or stops[index][1] != view:
        _end()
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f":violet-badge[Tour: {index + 1} of {len(stops)}] {stops[index][0]}", width="stretch")
        if index + 1 < len(stops):
            st.button("Next", type="primary", on_click=_go, args=(index + 1,))
        st.button("End the tour", type="tertiary", on_click=_end)


def _stops() -> list[tuple[str, str, dict[str, str]]]:
    found = {finding.kind: finding for finding in session.ask_of(session.whole(), findings)}
    chosen = [(found[kind], about) for kind, about in _ABOUT.items() if kind in found]
    stops = [*((f"**{plain(finding.headline)}.** {about}", *link_of(finding)[2:]) for finding, about in chosen), _LAST]
    return [stop for stop in stops if stop[1] != "data" or session.can_edit()]


def _go(index: int) -> None:
    _, view, query = _stops()[index]
    st.session_state[_STOP] = index
    st.switch_page(f"views/{view}/page.py", query_params=query)


def _end() -> None:
    st.session_state.pop(_STOP, None)

"""Reviews that need a person today."""

import pandas as pd
import streamlit as st

from dashboard import session, state
from dashboard.charts.basic import bars
from dashboard.charts.style import BAD
from dashboard.guard import action
from dashboard.widgets import controls
from dashboard.widgets.elements import chart, panel
from dashboard.widgets.pickers import label_of, pick_any_venue
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from engine.clock import RECENT_MONTHS, clock
from engine.insights.reviews import urgent
from engine.insights.scope import Scope

PAGE_SIZE = 8
_KINDS: dict[urgent.Kind, str] = {
    "incident": "Incidents",
    "unanswered": "Unhappy, no reply",
}
_ORDERS = {"incident": "Whatever their stars. The gravest first", "unanswered": "The newest first"}
_SPANS = {"recent": f"Last {urgent.RECENT_DAYS} days", "year": "Last 12 months", "all": "All time"}


def render() -> None:
    available = session.ask(urgent.available)
    kinds = {kind: name for kind, name in _KINDS.items() if kind in available}
    if not kinds:
        session.ready("themes")
        return
    now = session.ask(clock)
    periods = {"recent": now.last(days=urgent.RECENT_DAYS), "year": now.last(months=RECENT_MONTHS)} if now else {}
    spans = _SPANS if now else {"all": _SPANS["all"]}
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        kind = controls.segments("Kind", "kind", kinds, label_visibility="collapsed")
        span = controls.segments("Span", "span", spans, label_visibility="collapsed")
        venue_id = pick_any_venue(label_visibility="collapsed", width=260)
    name, scope = _KINDS[kind], Scope.of(venue_id, periods.get(span))
    venues = session.ask(urgent.by_venue, kind, scope.everywhere)
    found = _count(venues, venue_id)

    left, right = st.columns([3, 2]) if len(venues) > 1 else (st.container(), st.container())
    with (
        left,
        panel(f"{name}: {counted(found, 'review')}", f"{_ORDERS[kind]}, {scope.dates}"),
    ):
        listing = st.container()
        skip = controls.page_start(found, PAGE_SIZE)
        with listing:
            marks = session.ask(urgent.marks, kind, scope, limit=PAGE_SIZE, skip=skip)
            quotes(marks, length=500, empty="None in this period.", key="urgent")
        if scope.period and not found and (earlier := _count(session.ask(urgent.by_venue, kind), venue_id)):
            st.button(
                f"Show {counted(earlier, 'earlier review')}", on_click=action(state.change), kwargs={"span": "all"}
            )
    if len(venues) > 1:
        most = venues.head(12)
        labels = [label_of(venue) for venue in most["venue_id"]]
        with (
            right,
            panel(
                f"The most are at {plain(labels[0])}", f"Of {counted(len(venues), 'restaurant')} with any. Click one."
            ),
        ):

            def choose() -> None:
                for index in st.session_state["most urgent"].selection.point_indices[:1]:
                    state.change(venue=most["venue_id"].iloc[index])

            chart(
                bars(labels, most["reviews"], colours=BAD),
                "Where they are",
                on_select=action(choose),
                selection_mode="points",
                key="most urgent",
            )
    if "unanswered" not in available:
        st.caption("The file holds no replies, so unanswered reviews cannot be listed.")


def _count(venues: pd.DataFrame, venue_id: str | None) -> int:
    return int(venues["reviews"][venues["venue_id"] == venue_id if venue_id else slice(None)].sum())

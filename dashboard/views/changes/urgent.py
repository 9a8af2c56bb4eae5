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
from engine.insights.restaurants.ratings import totals
from engine.insights.reviews import urgent

PAGE_SIZE = 8
_KINDS: dict[urgent.Kind, str] = {
    "illness": "Illness or allergy",
    "cleanliness": "Hygiene",
    "unanswered": "Unhappy, no reply",
}
_SPANS = {"recent": f"Last {urgent.RECENT_DAYS} days", "year": "Last 12 months", "all": "All time"}
_DAYS = {"recent": urgent.RECENT_DAYS, "year": 365, "all": None}


def render() -> None:
    available = session.ask(urgent.available)
    kinds = {kind: name for kind, name in _KINDS.items() if kind in available}
    if not kinds:
        session.ready("sentiment")
        return
    spans = _SPANS if pd.notna(session.ask(totals).last_date) else {"all": _SPANS["all"]}
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        kind = controls.segments("Kind", "kind", kinds, label_visibility="collapsed")
        span = controls.segments("Span", "span", spans, label_visibility="collapsed")
        venue_id = pick_any_venue(label_visibility="collapsed", width=260)
    name, days = _KINDS[kind], _DAYS[span]
    venues = session.ask(urgent.by_venue, kind, days=days)
    found = _count(venues, venue_id)

    left, right = st.columns([3, 2]) if len(venues) > 1 else (st.container(), st.container())
    with (
        left,
        panel(f"{name}: {counted(found, 'review')}", "The newest first. Days count back from the latest review."),
    ):
        listing = st.container()
        skip = controls.page_start(found, PAGE_SIZE)
        with listing:
            marks = session.ask(urgent.marks, kind, venue_id, days=days, limit=PAGE_SIZE, skip=skip)
            quotes(marks, length=500, empty="None in this period.")
        if days and not found and (earlier := _count(session.ask(urgent.by_venue, kind, days=None), venue_id)):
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

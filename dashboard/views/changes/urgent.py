"""Reviews that need a person today."""

import math

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.basic import bars
from dashboard.charts.style import BAD
from dashboard.widgets.elements import chart, label_of, panel, pick_venue
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from engine.insights.restaurants.ratings import totals
from engine.insights.reviews import urgent

PAGE_SIZE = 8
_KINDS: dict[str, urgent.Kind] = {
    "Illness or allergy": "illness",
    "Hygiene": "cleanliness",
    "Unhappy, no reply": "unanswered",
}
_ALL = "All time"
_SPANS = {f"Last {urgent.RECENT_DAYS} days": urgent.RECENT_DAYS, "Last 12 months": 365, _ALL: None}


def render() -> None:
    available = session.ask(urgent.available)
    kinds = [name for name, kind in _KINDS.items() if kind in available]
    if not kinds:
        session.ready("sentiment")
        return
    spans = list(_SPANS) if pd.notna(session.ask(totals).last_date) else [_ALL]
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        name, span = (
            st.segmented_control(
                key,
                options,
                default=options[0],
                required=True,
                label_visibility="collapsed",
                key=key,
                bind="query-params",
            )
            for key, options in (("kind", kinds), ("span", spans))
        )
        venue_id = pick_venue(key="at", optional=True, label_visibility="collapsed", width=260)
    kind, days = _KINDS[name], _SPANS[span]
    venues = session.ask(urgent.by_venue, kind, days=days)
    found = _count(venues, venue_id)

    left, right = st.columns([3, 2]) if len(venues) > 1 else (st.container(), st.container())
    with (
        left,
        panel(f"{name}: {counted(found, 'review')}", "The newest first. Days count back from the latest review."),
    ):
        listing = st.container()
        page = st.pagination(math.ceil(found / PAGE_SIZE), key=f"{kind} {days} {venue_id}") if found > PAGE_SIZE else 1
        with listing:
            marks = session.ask(urgent.marks, kind, venue_id, days=days, limit=PAGE_SIZE, skip=(page - 1) * PAGE_SIZE)
            quotes(marks, length=500, empty="None in this period.")
        if days and not found and (earlier := _count(session.ask(urgent.by_venue, kind, days=None), venue_id)):
            st.button(
                f"Show {counted(earlier, 'earlier review')}", on_click=st.session_state.update, args=({"span": _ALL},)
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
                    st.session_state["at"] = labels[index]

            chart(
                bars(labels, most["reviews"], colours=BAD),
                "Where they are",
                on_select=choose,
                selection_mode="points",
                key="most urgent",
            )
    if "unanswered" not in available:
        st.caption("The file holds no replies, so unanswered reviews cannot be listed.")


def _count(venues: pd.DataFrame, venue_id: str | None) -> int:
    return int(venues["reviews"][venues["venue_id"] == venue_id if venue_id else slice(None)].sum())

"""The sidebar's filters, which hold across pages and live in the URL."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

import streamlit as st

from dashboard import session
from dashboard.wording import counted
from engine.analysis.filters import Filter
from engine.insights.choices import choices
from engine.insights.restaurants.ratings import totals
from engine.venue_groups import groups

_PERIODS = {"Last 3 months": 91, "Last 12 months": 365, "Last 2 years": 730}
_CUSTOM = "Between two dates"
_KEYS = ("period", "group", "cuisine", "price", "place", "source")


def render() -> Filter:
    analysis = session.whole()
    offered, saved = session.ask_of(analysis, choices), groups(analysis)
    n_set = sum(bool(st.session_state.get(key) or st.query_params.get(key)) for key in _KEYS)
    with st.popover(
        f"Filters: {n_set} set" if n_set else "Filters", icon=":material/filter_list:", width="stretch", key="filters"
    ):
        first_day, last_day = _period(*offered.days) if offered.days else (None, None)
        group = _one("Group", list(saved), "group", "All restaurants") if saved else None
        return Filter(
            first_day=first_day,
            last_day=last_day,
            venue_ids=tuple(saved[group]) if group else (),
            cuisines=_several("Cuisine", offered.cuisines, "cuisine"),
            prices=_several("Price", offered.prices, "price", lambda level: "$" * level),
            cities=_several("Place", offered.cities, "place"),
            sources=_several("Source", offered.sources, "source"),
        )


def notice() -> None:
    """Above a filtered page: how much it covers. With nothing left, the page ends here."""
    found, everything = session.ask(totals).reviews, session.whole().manifest.n_reviews
    if session.current().only:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.badge(
                f"Filtered: {found:,} of {counted(everything, 'review')}", icon=":material/filter_list:", color="violet"
            )
            st.button("Clear the filters", type="tertiary", on_click=_clear)
    if not found:
        st.info("No review is left by the filters and the screening.", icon=":material/search_off:")
        st.stop()


def _clear() -> None:
    for key in _KEYS:
        st.session_state[key] = None if key in ("period", "group") else []


def _period(first: date, last: date) -> tuple[date | None, date | None]:
    period = _one("Period", [*_PERIODS, _CUSTOM], "period", "All time", help="Counted back from the latest review.")
    if period == _CUSTOM:
        days = st.date_input("From and to", (first, last), first, last, key="dates", bind="query-params")
        return (days[0] if days else None), (days[1] if len(days) == 2 else None)
    return (last - timedelta(_PERIODS[period] - 1) if period else None), None


def _one(label: str, options: list[str], key: str, placeholder: str, help: str | None = None) -> str | None:
    return st.selectbox(label, options, index=None, placeholder=placeholder, help=help, key=key, bind="query-params")


def _several(label: str, options: list[Any], key: str, name: Callable[[Any], str] = str) -> tuple[Any, ...]:
    if len(options) < 2:
        return ()
    return tuple(st.multiselect(label, options, format_func=name, placeholder="Any", key=key, bind="query-params"))

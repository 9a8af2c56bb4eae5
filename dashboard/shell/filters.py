"""The sidebar's filters, which hold across pages."""

from collections.abc import Callable
from datetime import date
from typing import Any

import streamlit as st

from dashboard import session, state
from dashboard.guard import NothingToShow, action
from dashboard.widgets import controls
from dashboard.wording import counted
from engine.analysis.filters import Filter
from engine.clock import Clock, clock
from engine.insights.choices import choices
from engine.insights.restaurants.ratings import totals
from engine.periods import Period, written
from engine.venue_groups import groups

_MONTHS = {"3m": 3, "12m": 12, "2y": 24}
_PERIODS = {"3m": "Last 3 months", "12m": "Last 12 months", "2y": "Last 2 years", "dates": "Between two dates"}


def render() -> Filter:
    """The filter that the state asks for. A value that the data lacks stays chosen, and matches nothing."""
    analysis, now = session.whole(), state.current()
    offered, dates, saved = session.ask_of(analysis, choices), session.ask_of(analysis, clock), groups(analysis)
    n_set = sum(
        map(bool, (now.period or now.since or now.until, now.group, now.cuisine, now.price, now.place, now.source))
    )
    with st.popover(
        f"Filters: {n_set} set" if n_set else "Filters", icon=":material/filter_list:", width="stretch", key="filters"
    ):
        period, first_day, last_day = _period(dates) if dates else (None, None, None)
        if saved or now.group:
            controls.choose_any("Group", "group", list(saved), missing=None, placeholder="All restaurants")
        _several("Cuisine", "cuisine", offered.cuisines)
        _several("Price", "price", offered.prices, lambda level: "$" * level if 0 < level < 10 else str(level))
        _several("Place", "place", offered.cities)
        _several("Source", "source", offered.sources)
    return Filter(
        period=period,
        first_day=first_day,
        last_day=last_day,
        venue_ids=tuple(saved.get(now.group, ())) if now.group else (),
        cuisines=now.cuisine,
        prices=now.price,
        cities=now.place,
        sources=now.source,
    )


def notice() -> None:
    """Above a filtered page: how much it covers. With nothing left, the page ends here."""
    found, everything = session.ask(totals).reviews, session.ask_of(session.whole(), totals).reviews
    unknown = _unknown()
    if session.current().only or unknown:
        with st.container(horizontal=True, vertical_alignment="center"):
            covered = f"Filtered: {0 if unknown else found:,} of {counted(everything, 'review')}"
            if session.current().only.days and (dates := session.ask(clock)):
                covered += f", {dates.recent}"
            st.badge(covered, icon=":material/filter_list:", color="violet")
            st.button("Clear the filters", type="tertiary", on_click=action(state.change), kwargs=state.NO_FILTERS)
    if unknown or not found:
        raise NothingToShow(unknown or "No review is left by the filters and the screening.")


def _unknown() -> str:
    """Why a filter in the URL cannot be applied, if one cannot."""
    analysis, now = session.whole(), state.current()
    if now.group and now.group not in groups(analysis):
        return f"There is no group “{now.group}”. It may have been deleted."
    if now.period and now.period not in (*_PERIODS, *_PERIODS.values()):
        return f"There is no period “{now.period}”."
    if (now.period or now.since or now.until) and not session.ask_of(analysis, clock):
        return "These reviews have no dates, so no period can be chosen."
    return ""


def _period(dates: Clock) -> tuple[Period | None, date | None, date | None]:
    """A period counted from today, or the two days that were typed."""
    period = controls.choose_any(
        "Period",
        "period",
        _PERIODS,
        missing=None,
        also={"since": None, "until": None},
        placeholder="All time",
        help=f"Counted back from {written(dates.today)}, the date of the latest review.",
    )
    if period in _MONTHS:
        return dates.last(months=_MONTHS[period]), None, None
    if period or state.current().since or state.current().until:
        limits = dates.first_day, dates.today
        return None, controls.day("From", "since", *limits), controls.day("To", "until", *limits)
    return None, None, None


def _several(label: str, name: str, options: list[Any], naming: Callable[[Any], str] = str) -> None:
    chosen = getattr(state.current(), name)
    if len(options) > 1 or chosen:
        controls.choose_several(label, name, {each: naming(each) for each in (*options, *chosen)}, placeholder="Any")

"""The reviews that need a person: incidents, then unhappy guests."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import pandas as pd
import streamlit as st

from dashboard import session, state
from dashboard.guard import action
from dashboard.views.changes import choices, entries
from dashboard.widgets import controls
from dashboard.widgets.elements import panel
from dashboard.widgets.languages import weak_language_note
from dashboard.widgets.pickers import label_of
from dashboard.wording import counted, day, plain
from engine.clock import clock
from engine.insights.additions import latest_addition
from engine.insights.inbox import lists
from engine.insights.inbox.lists import Tray
from engine.insights.inbox.marks import arrivals
from engine.insights.restaurants.ratings import LOW_STARS
from engine.insights.scope import Scope

PAGE_SIZE = 6
RECENT = f"{lists.RECENT_MONTHS}m"
_STATUSES: dict[Literal["open", "handled"], str] = {"open": "To do", "handled": "Handled"}
_MOST_NAMED = 3  # restaurants
_INCIDENTS = (
    "Whatever their stars, the gravest first. Those marked “Possibly” come last, because most of them turn out to be "
    "misread: read the quote."
)
_UNHAPPY = (
    f"Reviews of {LOW_STARS} stars or fewer or, without stars, in clearly negative words. One that reports an incident "
    "is listed there. One with the owner's reply counts as handled."
)


def render() -> None:
    tray, dates = _choose()
    first, second = st.columns(2)
    with first:
        _incidents(tray, dates)
    with second:
        _unhappy(tray, dates)
    weak_language_note()


def link_changes() -> dict[str, str]:
    """For a link to the inbox that shows what `recent_incidents` counts."""
    now = session.ask(clock)
    return {"span": RECENT if now and now.mostly_dated else "all"}


def _choose() -> tuple[Tray, str]:
    now, arrived = session.ask(clock), session.ask(arrivals)
    has_news = bool(arrived.new or arrived.edited)
    spans = {"new": "New"} if has_news else {}
    spans |= (choices.LENGTH_LABELS if now else {}) | {"all": "All time"}
    default = "new" if has_news else link_changes()["span"]
    with st.container(horizontal=True, vertical_alignment="center"):
        span = controls.segments("Period", "span", spans, default=default, label_visibility="collapsed")
        status = controls.segments("Status", "status", _STATUSES, label_visibility="collapsed")
        scope = choices.restaurants()
    scope = scope.during(now.last(**choices.LENGTHS[span]) if now and span in choices.LENGTHS else None)
    if has_news and (latest := session.ask(latest_addition)):
        when = f", on {day(latest.at)}," if latest.at else ""
        edited = f" and {counted(len(arrived.edited), 'edited one')}" if arrived.edited else ""
        st.caption(f"The last addition{when} brought {counted(len(arrived.new), 'new review')}{edited}.")
    dates = "New in the last addition" if span == "new" else str(scope.period or "All dates")
    return Tray(scope, new=span == "new", status=status), dates


def _incidents(tray: Tray, dates: str) -> None:
    analysis = session.current()
    if not analysis.has("theme_mentions"):
        with panel("Incidents"):
            session.ready("themes")
        return
    found = session.ask(lists.incidents, tray)
    sure = int(found["sure"].sum())
    possible = len(found) - sure
    title = counted(sure, "incident") if sure else "No clear incident" if possible else "No incident"
    title += f", {'and' if sure else 'but'} {possible:,} possible" if possible else ""
    with panel(title, _caption(tray, dates, found[found["sure"]]), help=_INCIDENTS):
        if not analysis.has("points"):
            st.caption("These were found by their words. Updating the analysis has every sentence read for incidents.")
        elif (read := analysis.records["reader"]).state != "done" and read.output and analysis.unseen_by(read.output):
            st.warning("The latest reviews have not been read yet, so their incidents are not listed.")
        _pages(found, "incidents", lists.incident_quotes)
        if tray.status == "open" and (tray.new or tray.scope.period):
            _offer_earlier(found, tray.scope)


def _offer_earlier(shown: pd.DataFrame, scope: Scope) -> None:
    """So that an empty week does not hide what is still open."""
    recent, _ = session.ask(lists.recent_incidents, scope.during(None))
    span, earlier = link_changes()["span"], recent[~recent["row"].isin(shown["row"])]
    if earlier.empty and shown.empty:
        everything = session.ask(lists.incidents, Tray(scope.during(None), status="open"))
        span, earlier = "all", everything[everything["sure"]]
    if len(earlier):
        st.button(
            f":violet[Show {counted(len(earlier), 'earlier incident')}, still open]",
            type="tertiary",
            icon=":material/history:",
            on_click=action(state.change),
            kwargs={"span": span},
        )


def _unhappy(tray: Tray, dates: str) -> None:
    found = session.ask(lists.unhappy, tray)
    title = counted(len(found), "unhappy review") if len(found) else "No unhappy review"
    with panel(title, _caption(tray, dates, found), help=_UNHAPPY):
        _pages(found, "unhappy", lists.unhappy_quotes)
        if (
            found.empty
            and tray.status == "open"
            and (done := len(session.ask(lists.unhappy, replace(tray, status="handled"))))
        ):
            st.caption(f":green[:material/done_all:] {counted(done, 'review')} handled or answered.")


def _caption(tray: Tray, dates: str, found: pd.DataFrame) -> str:
    caption = f"{_STATUSES[tray.status]}. {dates}." if tray.status != "any" else f"{dates}."
    counts = found["venue_id"].value_counts(sort=False).sort_values(ascending=False, kind="stable")
    if len(counts) > 1 and len(found) > PAGE_SIZE and len(most := counts[counts > 1].head(_MOST_NAMED)):
        caption += " Most at " + ", ".join(f"{plain(label_of(str(each)))} ({n:,})" for each, n in most.items()) + "."
    return caption


def _pages(found: pd.DataFrame, name: str, quotes_of: Callable[..., pd.DataFrame]) -> None:
    listing = st.container()
    skip = controls.page_start(len(found), PAGE_SIZE, name)
    with listing:
        entries.show(found.iloc[skip : skip + PAGE_SIZE], quotes_of)

"""Restaurants that moved beyond noise, each with the complaint behind it, and those worth watching."""

from typing import Any

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.views.changes import choices
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import download
from dashboard.widgets.pickers import label_of, venue_link
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from engine.clock import RECENT_MONTHS, Clock, clock
from engine.insights.findings.moves import describe_move, headline_of_move, move_quote, reviews_behind
from engine.insights.restaurants.changes import FEWEST_REVIEWS, changes, latest_changes
from engine.insights.restaurants.venues import venue_labels
from engine.insights.reviews import search as reviews
from engine.insights.scope import Scope
from engine.periods import Comparison

SHOWN, WATCHED = 8, 6
_METHOD = (
    "A move counts only if chance would rarely give one so large, allowing for the number of restaurants and "
    "complaints tested. Reviews whose dates are too vague for the period (“2 years ago”) are left out."
)


def render() -> None:
    if not (now := session.ask(clock)):
        st.info("The file has no dates, so no two periods can be compared.", icon=":material/event_busy:")
        return
    periods, scope = _choose(now)
    if not periods:
        st.info("The chosen dates leave no two periods to compare.", icon=":material/event_busy:")
        return
    found = session.ask(latest_changes) if periods == now.compare() else session.ask(changes, periods)
    periods = next(iter(found.moves.get("periods", ())), periods)
    moves, watch = (each[scope.holds(each["venue_id"])] for each in (found.moves, found.watch))
    if compared := int(scope.holds(pd.Series(found.compared, dtype="str")).sum()):
        _proven(
            moves, f"{periods}. Of {counted(compared, 'restaurant')} with {FEWEST_REVIEWS} or more reviews in both."
        )
    else:
        st.info(
            f"No restaurant here has {FEWEST_REVIEWS} reviews in both periods ({periods}) with dates exact enough, "
            "so no change can be proven. Try a longer period.",
            icon=":material/event_busy:",
        )
    if len(watch):
        st.subheader("Worth watching, but not proven", anchor=False)
        st.caption(
            "These look worse, but among so many restaurants and complaints some always do by chance. "
            "Read the reviews before you act."
            + (f" The clearest {WATCHED} of {len(watch):,}." if len(watch) > WATCHED else "")
        )
        with st.grid(2, min_column_width=420):
            for move in watch.head(WATCHED).to_dict("records"):
                card(move, proven=False)


def _proven(moves: pd.DataFrame, caption: str) -> None:
    worse, better = moves[moves["worse"]], moves[~moves["worse"]][::-1]
    counts = [f"{len(some):,} {verb}" for some, verb in ((worse, "slipped"), (better, "improved")) if len(some)]
    verdict = " and ".join(counts) or "None moved beyond chance"
    st.subheader(verdict, anchor=False, help=_METHOD)
    st.caption(caption)
    if moves.empty:
        return
    with st.grid(2, min_column_width=420):
        for move in pd.concat([worse.head(SHOWN), better.head(SHOWN)]).to_dict("records"):
            card(move)
    labels = session.ask(venue_labels)
    rows = [
        {"Restaurant": labels[move["venue_id"]], "Change": describe_move(move)} for move in moves.to_dict("records")
    ]
    download(pd.DataFrame(rows), "Changes", label=f"Download all {len(moves):,}" if len(moves) > 1 else "Download")


def card(move: dict[Any, Any], *, link: bool = True, proven: bool = True) -> None:
    search, name = reviews_behind(move), label_of(move["venue_id"])
    icon = ":orange[:material/trending_down:]" if move["worse"] else ":green[:material/trending_up:]"
    title = f"{icon} {plain(headline_of_move(move, name))}"
    if not proven:
        subject = move["label"].lower() if pd.notna(move["label"]) else "fewer stars"
        title = f":gray[:material/visibility:] {plain(name)}: {plain(subject)}?"
    with st.container(border=True, gap="xsmall", height="stretch"):
        st.markdown(f"#### {title}", anchors=False)
        st.markdown(plain(describe_move(move)))
        if link:
            quotes(session.ask(move_quote, move), length=170, empty="")
        with st.container(horizontal=True, vertical_alignment="center"):
            found, _ = session.ask(reviews.count_found, search)
            what = counted(found, "later rating" if move["stars_moved"] else "complaint")
            evidence.button(f"Read the {what}", evidence.Evidence(name, search))
            if link:
                venue_link(move["venue_id"], "Open this restaurant →")


def _choose(now: Clock) -> tuple[Comparison | None, Scope]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = controls.segments(
            "The last",
            "over",
            choices.LENGTH_LABELS,
            default=f"{RECENT_MONTHS}m",
            help="Months are set against as many before them, and days against the 12 months before them.",
        )
        day = controls.day(
            "Or starting on",
            "around",
            now.first_day,
            now.today,
            help="Such as the day of a new menu. To follow one complaint, record an action under “Did it work?”.",
            width=200,
        )
        scope = choices.restaurants()
    length = choices.LENGTHS[chosen]
    return now.compare(length.get("months", RECENT_MONTHS), day, days=length.get("days", 0)), scope

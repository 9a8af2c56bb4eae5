"""Restaurants that moved beyond noise, each with the theme behind it."""

from datetime import date
from typing import Any

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import download
from dashboard.widgets.pickers import label_of, venue_link
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from engine.clock import RECENT_MONTHS, Clock, clock
from engine.insights.findings import describe_move, move_quote, reviews_behind
from engine.insights.restaurants.changes import FEWEST_REVIEWS, changes, latest_changes
from engine.insights.reviews import search as reviews

SHOWN = 8
_LENGTHS = {3: "3 months", 6: "6 months", 12: "12 months"}
_METHOD = (
    "A move counts only if chance would rarely give one so large, allowing for the number of restaurants and themes "
    "tested. Reviews whose dates are too vague for the period (“2 years ago”) are left out."
)


def render() -> None:
    if not (now := session.ask(clock)):
        st.info("The file has no dates, so no two periods can be compared.", icon=":material/event_busy:")
        return
    months, event = _choose(now)
    if not (periods := now.compare(months, event)):
        st.info("The chosen dates leave no two periods to compare.", icon=":material/event_busy:")
        return
    found = session.ask(latest_changes) if (months, event) == (RECENT_MONTHS, None) else session.ask(changes, periods)
    periods = next(iter(found.moves.get("periods", ())), periods)
    if not found.compared:
        st.info(
            f"No restaurant has {FEWEST_REVIEWS} reviews in both periods with dates exact enough. Try a longer period.",
            icon=":material/event_busy:",
        )
        return
    worse, better = found.moves[found.moves["worse"]], found.moves[~found.moves["worse"]][::-1]
    verdict = f"{len(worse):,} slipped and {len(better):,} improved" if len(found.moves) else "None moved beyond chance"
    st.subheader(verdict, anchor=False, help=_METHOD)
    st.caption(f"{periods}. Of {counted(found.compared, 'restaurant')} with {FEWEST_REVIEWS} or more reviews in both.")
    for column, moves in zip(st.columns(2), (worse, better), strict=True):
        with column:
            for move in moves.head(SHOWN).to_dict("records"):
                card(move)
    if len(found.moves):
        moves = found.moves.to_dict("records")
        rows = [{"Restaurant": label_of(move["venue_id"]), "Change": describe_move(move)} for move in moves]
        download(pd.DataFrame(rows), "Changes", label=f"Download all {len(moves):,}")


def card(move: dict[Any, Any], *, link: bool = True) -> None:
    search, name = reviews_behind(move), label_of(move["venue_id"])
    icon = ":orange[:material/trending_down:]" if move["worse"] else ":green[:material/trending_up:]"
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"#### {icon} {plain(name)} {'is slipping' if move['worse'] else 'has improved'}", anchors=False)
        st.markdown(plain(describe_move(move)))
        if link:
            quotes(session.ask(move_quote, move), length=170, empty="")
        with st.container(horizontal=True, vertical_alignment="center"):
            found, _ = session.ask(reviews.count_found, search)
            what = counted(found, "complaint" if search.theme else "later rating")
            evidence.button(f"Read the {what}", evidence.Evidence(name, search))
            if link:
                venue_link(move["venue_id"], "Open this restaurant →")


def _choose(now: Clock) -> tuple[int, date | None]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        length = controls.segments("Compare periods of", "months", _LENGTHS, default=RECENT_MONTHS)
        day = controls.day(
            "Before and after a date",
            "around",
            now.first_day,
            now.today,
            help="Such as the day of a new menu. Left empty, the latest period is set against the one before.",
            width=220,
        )
    return length, day

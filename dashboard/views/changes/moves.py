"""Restaurants that moved beyond noise, each with the theme behind it."""

from datetime import date, timedelta
from typing import Any

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import download
from dashboard.widgets.pickers import label_of, venue_link
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from engine.insights.findings import describe_move, reviews_behind
from engine.insights.periods import Periods
from engine.insights.restaurants.changes import FEWEST_REVIEWS, changes
from engine.insights.restaurants.ratings import totals
from engine.insights.reviews import search as reviews

SHOWN = 8
_LENGTHS = {3: "3 months", 6: "6 months", 12: "12 months"}
_METHOD = (
    "A move counts only if chance would rarely give one so large, allowing for the number of restaurants and themes "
    "tested. Reviews whose dates are too vague for the period (“2 years ago”) are left out."
)


def render() -> None:
    overall = session.ask(totals)
    if pd.isna(overall.first_date):
        st.info("The file has no dates, so no two periods can be compared.", icon=":material/event_busy:")
        return
    periods = _choose(overall.first_date.date(), overall.last_date.date())
    found = session.ask(changes, periods)
    if not found.compared:
        st.info(
            f"No restaurant has {FEWEST_REVIEWS} reviews in both periods with dates exact enough. Try a longer period.",
            icon=":material/event_busy:",
        )
        return
    worse, better = found.moves[found.moves["worse"]], found.moves[~found.moves["worse"]][::-1]
    verdict = f"{len(worse):,} slipped and {len(better):,} improved" if len(found.moves) else "None moved beyond chance"
    st.subheader(f"{verdict} {periods.phrase}", anchor=False, help=_METHOD)
    st.caption(f"Of {counted(found.compared, 'restaurant')} with at least {FEWEST_REVIEWS} reviews in both periods")
    for column, moves in zip(st.columns(2), (worse, better), strict=True):
        with column:
            for move in moves.head(SHOWN).to_dict("records"):
                card(move, periods)
    if len(found.moves):
        moves = found.moves.to_dict("records")
        rows = [{"Restaurant": label_of(move["venue_id"]), "Change": describe_move(move, periods)} for move in moves]
        download(pd.DataFrame(rows), "Changes", label=f"Download all {len(moves):,}")


def card(move: dict[Any, Any], periods: Periods, *, link: bool = True) -> None:
    search, name = reviews_behind(move, periods), label_of(move["venue_id"])
    icon = ":orange[:material/trending_down:]" if move["worse"] else ":green[:material/trending_up:]"
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"#### {icon} {plain(name)} {'is slipping' if move['worse'] else 'has improved'}", anchors=False)
        st.markdown(plain(describe_move(move, periods)))
        if link:
            quotes(session.ask(reviews.clearest, search), length=170, empty="")
        with st.container(horizontal=True, vertical_alignment="center"):
            evidence.button("Read the reviews", evidence.Evidence(f"{name}, {periods.phrase}", search))
            if link:
                venue_link(move["venue_id"], "Open this restaurant →")


def _choose(first: date, last: date) -> Periods:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        length = controls.segments("Compare periods of", "months", _LENGTHS, default=12)
        day = controls.day(
            "Before and after a date",
            "around",
            first,
            last + timedelta(1),
            help="Such as the day of a new menu. Left empty, the latest period is set against the one before.",
            width=220,
        )
    return Periods(length, day)

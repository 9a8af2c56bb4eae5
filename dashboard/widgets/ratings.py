"""The stars of all restaurants or of one: headline figures, the trend and the spread."""

import pandas as pd
import streamlit as st

from dashboard.charts.ratings import rating_over_time, star_bars
from dashboard.session import ask
from dashboard.widgets import evidence
from dashboard.widgets.elements import panel
from dashboard.widgets.evidence import Evidence
from dashboard.wording import counted, day
from engine.insights.restaurants import ratings
from engine.insights.reviews.search import Search


def figures(venue_id: str | None = None) -> None:
    totals = ask(ratings.totals, venue_id)
    everything, unhappy = Search(venue_id=venue_id), Search(venue_id=venue_id, most_stars=ratings.LOW_STARS)
    low = f"The share of ratings of {ratings.LOW_STARS} stars or fewer."
    cards: list[tuple[int, str, str, str | None, Search | None]] = [
        (True, "Reviews", f"{totals.reviews:,}", "Reviews that the screening left in.", everything),
        (totals.rated, "Average stars", f"{totals.rating:.2f}", "The mean rating, out of 5.", None),
        (totals.rated, "Unhappy", f"{totals.low_share:.0%}", low, unhappy),
        (totals.venues > 1, "Restaurants", f"{totals.venues:,}", None, None),
        (totals.guests, "Reviewers", f"{totals.guests:,}", "Anonymous reviewers are not counted.", None),
    ]
    shown = [card[1:] for card in cards if card[0]]
    with st.grid(len(shown), min_column_width=150):
        for name, value, definition, search in shown:
            with st.container(border=True, horizontal=True, wrap=False, vertical_alignment="bottom", gap=None):
                st.metric(name, value, help=definition)
                if search:
                    evidence.button("Read", Evidence(name, search), icon=None)


def trend_and_spread(venue_id: str | None = None) -> None:
    totals = ask(ratings.totals, venue_id)
    dated = pd.notna(totals.first_date)
    left, right = st.columns([2, 1]) if dated and totals.rated else (st.container(), st.container())
    if dated:
        grain = ask(ratings.time_grain, venue_id)
        periods = ask(ratings.over_time, grain, venue_id)
        caption = f"Per {grain}. The band is what chance could explain; orange bars are unhappy guests."
        with left, panel(*((_trend_title(venue_id), caption) if totals.rated else (f"Reviews per {grain}", ""))):
            behind = [
                Evidence(
                    f"The {grain} from {day(first)}",
                    Search(venue_id=venue_id, first_day=first.date(), last_day=last.date()),
                )
                for first, last in zip(periods["period"], periods["last_day"], strict=True)
            ]
            evidence.clickable(rating_over_time(periods, grain), f"Stars and reviews per {grain}", behind)
    if totals.rated:
        shares = ask(ratings.star_shares, venue_id)
        caption = f"{counted(totals.rated, 'rating')}. Click a bar to read them."
        with right, panel(f"{shares['share'][0]:.0%} give five stars", caption):
            behind = [
                Evidence(counted(n, "star"), Search(venue_id=venue_id, stars=(n,))) for n in shares["stars"].tolist()
            ]
            evidence.clickable(star_bars(shares), "The share of each number of stars", behind)


def _trend_title(venue_id: str | None) -> str:
    shift = ask(ratings.last_year_shift, venue_id)
    if shift is None:
        return "Stars over time"
    if not shift.beyond_noise:
        return f"No clear change in the last year, at {shift.after:.2f} stars"
    direction = "rose" if shift.after > shift.before else "fell"
    return f"Stars {direction} from {shift.before:.2f} to {shift.after:.2f} in the last year"

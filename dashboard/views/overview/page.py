import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.shell import tour
from dashboard.views.overview import findings, report
from dashboard.widgets import league, ratings
from dashboard.widgets.elements import heading, panel
from dashboard.widgets.pickers import venue_link
from dashboard.wording import counted, day, plain
from engine.insights.restaurants import venues
from engine.insights.restaurants.ratings import totals

SHOWN = 6

analysis = session.current()
overall = session.ask(totals)
span = f", from {day(overall.first_date, 'month')} to {day(overall.last_date, 'month')}"
title, actions = st.columns([3, 2], vertical_alignment="bottom")
with title:
    heading(
        plain(analysis.name),
        f"{counted(overall.reviews, 'review')} of {counted(overall.venues, 'restaurant')}"
        + (span if pd.notna(overall.first_date) else "")
        + (". **All of it is invented.**" if analysis.manifest.invented else "."),
    )
with actions, st.container(horizontal=True, horizontal_alignment="right"):
    if analysis.manifest.invented:
        tour.start_button()
    report.button()

ratings.figures()
findings.render()
ratings.trend_and_spread()

rated = session.ask(venues.league).dropna(subset="estimate")
if (own := rated[rated["own"]]).size and len(own) < len(rated):
    above = f"{(own['estimate'] > overall.rating).sum()} of your {counted(len(own), 'restaurant')} rated above average"
    with panel(above, "Fair rating, with its 95% range", help=league.FAIR_RATING):
        league.ranked(own.head(30), overall.rating, "Your restaurants by fair rating")
if len(rated) > 1:
    shown = min(SHOWN, len(rated) // 2)
    ends = ((rated.head(shown), "{} is the best loved"), (rated.tail(shown)[::-1], "{} is the lowest rated"))
    for column, (some, finding) in zip(st.columns(2), ends, strict=True):
        first = some.iloc[0]
        caption = f"Among {counted(len(rated), 'restaurant')}, with 95% ranges"
        with column, panel(finding.format(plain(first["label"])), caption, help=league.FAIR_RATING):
            league.ranked(some, overall.rating, finding.format(first["label"]))
            venue_link(first["venue_id"], "See why →")

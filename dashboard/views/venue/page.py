import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.views.changes import on_venue
from dashboard.views.overview import report
from dashboard.views.personality import venue as personality_venue
from dashboard.views.recommenders import elsewhere
from dashboard.views.venue import guests, parts, praise, problems, rivals, staff
from dashboard.widgets import evidence, ratings
from dashboard.widgets.elements import heading, panel
from dashboard.widgets.league import price_signs
from dashboard.widgets.pickers import pick_venue
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from engine.insights.problems.window import lately
from engine.insights.restaurants.ratings import totals
from engine.insights.restaurants.venues import league, standing
from engine.insights.reviews import search
from engine.insights.scope import Scope

analysis = session.current()
title, picker = st.columns([3, 2], vertical_alignment="bottom")
with picker, st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
    venue_id = pick_venue()
    report.button(venue_id)
venues = session.ask(league).set_index("venue_id")
venue, always = venues.loc[venue_id], Scope.of(venue_id)
stars = f"**{venue['rating']:.2f} stars** in " if venue["rated"] else ""
facts = [
    stars + (counted(venue["rated"], "rating") if stars else counted(venue["reviews"], "review")),
    standing(venue, venues["rank"].count()),
    *(plain(fact) for fact in (venue["cuisine"], price_signs(venue["price"]), venue["city"]) if pd.notna(fact)),
]
with title:
    heading(plain(venue["name"]), " · ".join(filter(None, facts)))

scope = session.ask(lately, always)
if has_points := problems.ready():
    problems.render(scope)
on_venue.alerts(venue_id)
on_venue.actions(venue_id)
if has_points:
    praise.render(scope)
if analysis.ran("food"):
    praise.dishes(venue_id)
if has_points:
    staff.render(scope)
rivals.render(scope, venue_id, venues)
if has_points and len(venues) > 1 and session.ask(totals, always).guests:
    box = st.expander(elsewhere.TITLE, on_change="rerun", key="elsewhere")
    if box.open:
        with box:
            elsewhere.render(venue_id)

parts.section("Its stars and reviews")
ratings.trend_and_spread(always)
with st.grid(3, min_column_width=320):
    guests.part_ratings(venue_id)
    guests.who_comes(venue_id)
    if analysis.ran("personality") and len(venues) > 1:
        personality_venue.against_peers(venue_id)
with panel("The latest reviews" if session.ask(totals, always).dates else "Some of its reviews"):
    latest = session.ask(search.find, search.Search(scope=always, with_text=True), limit=3)
    quotes(latest, empty="None has text.", with_venue=False)
    everything = evidence.Evidence(venue["label"], search.Search(scope=always))
    evidence.button(f"Read all {counted(venue['reviews'], 'review')}", everything)

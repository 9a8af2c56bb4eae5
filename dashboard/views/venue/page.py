import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.views.changes import moves as changes
from dashboard.views.dishes import overall as dishes_overall
from dashboard.views.personality import venue as personality_venue
from dashboard.views.venue import guests, themes
from dashboard.widgets import evidence, ratings
from dashboard.widgets.elements import heading, panel
from dashboard.widgets.league import price_signs
from dashboard.widgets.pickers import pick_venue
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from engine.insights.dishes.mentions import Selection
from engine.insights.restaurants.changes import latest_changes
from engine.insights.restaurants.venues import league, standing
from engine.insights.reviews import search
from engine.insights.scope import Scope

analysis = session.current()
title, picker = st.columns([2, 1], vertical_alignment="bottom")
with picker:
    venue_id = pick_venue()
venues = session.ask(league).set_index("venue_id")
venue, scope = venues.loc[venue_id], Scope.of(venue_id)
facts = [plain(fact) for fact in (venue["cuisine"], price_signs(venue["price"]), venue["city"]) if pd.notna(fact)]
if place := standing(venue, venues["rank"].count()):
    facts.append(f"**{place}**")
with title:
    heading(plain(venue["name"]), " · ".join(facts))

ratings.figures(scope)
moves = session.ask(latest_changes).moves
for move in moves[moves["venue_id"] == venue_id].to_dict("records"):
    changes.card(move, link=False)
themes.fix_first(venue_id)
ratings.trend_and_spread(scope)
if analysis.ran("sentiment"):
    with st.grid(2, min_column_width=420):
        themes.praise_and_faults(venue_id)
        themes.rivals(venue_id)
if analysis.ran("food"):
    dishes_overall.best_and_worst(Selection(scope=scope))
with st.grid(3, min_column_width=320):
    guests.part_ratings(venue_id)
    if analysis.ran("personas"):
        guests.who_comes(venue_id)
    if analysis.ran("personality") and len(venues) > 1:
        personality_venue.against_peers(venue_id)

everything = search.Search(scope=scope)
with panel("The latest reviews"):
    quotes(session.ask(search.find, search.Search(scope=scope, with_text=True), limit=4), empty="None has text.")
    evidence.button(f"Read all {counted(venue['reviews'], 'review')}", evidence.Evidence(venue["label"], everything))

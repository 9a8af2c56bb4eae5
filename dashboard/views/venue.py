import pandas as pd
import streamlit as st

from dashboard import evidence, session
from dashboard.elements import heading, panel, pick_venue
from dashboard.quotes import quotes
from dashboard.sections import changes, dishes_overall, personality_venue, ratings, venue_guests, venue_themes
from dashboard.sections.league import price_signs
from dashboard.wording import counted, plain
from engine.insights import reviews
from engine.insights.changes import changes as find_changes
from engine.insights.dishes import Scope
from engine.insights.periods import Periods
from engine.insights.venues import league

analysis = session.current()
title, picker = st.columns([2, 1], vertical_alignment="bottom")
with picker:
    venue_id = str(pick_venue())
venues = session.ask(league).set_index("venue_id")
venue = venues.loc[venue_id]
facts = [plain(fact) for fact in (venue["cuisine"], price_signs(venue["price"]), venue["city"]) if pd.notna(fact)]
if pd.notna(venue["rank"]) and len(venues) > 1:
    facts.append(f"**ranked {venue['rank']:,.0f} of {venues['rank'].count():,}**")
with title:
    heading(plain(venue["name"]), " · ".join(facts))

ratings.figures(venue_id)
moves = session.ask(find_changes, Periods()).moves
for move in moves[moves["venue_id"] == venue_id].to_dict("records"):
    changes.card(move, Periods(), link=False)
venue_themes.fix_first(venue_id)
ratings.trend_and_spread(venue_id)
if analysis.ran("sentiment"):
    with st.grid(2, min_column_width=420):
        venue_themes.praise_and_faults(venue_id)
        venue_themes.rivals(venue_id)
if analysis.ran("food"):
    dishes_overall.best_and_worst(Scope(venue_id=venue_id))
with st.grid(3, min_column_width=320):
    venue_guests.part_ratings(venue_id)
    if analysis.ran("personas"):
        venue_guests.who_comes(venue_id)
    if analysis.ran("personality") and len(venues) > 1:
        personality_venue.against_peers(venue_id)

everything = reviews.Search(venue_id=venue_id)
with panel("The latest reviews"):
    quotes(
        session.ask(reviews.find, reviews.Search(venue_id=venue_id, with_text=True), limit=4), empty="None has text."
    )
    evidence.button(f"Read all {counted(venue['reviews'], 'review')}", evidence.Evidence(venue["label"], everything))

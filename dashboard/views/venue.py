import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.elements import heading, panel, pick_venue
from dashboard.quotes import quotes
from dashboard.sections import ratings
from dashboard.sections.league import price_signs
from dashboard.wording import counted, plain
from engine.insights import reviews
from engine.insights.venues import league

title, picker = st.columns([2, 1], vertical_alignment="bottom")
with picker:
    venue_id = pick_venue()
venues = session.ask(league).set_index("venue_id")
if venue_id not in venues.index:
    st.info("The screening left out all of this restaurant's reviews. The Data page says why.")
    st.stop()

venue = venues.loc[venue_id]
facts = [plain(fact) for fact in (venue["cuisine"], price_signs(venue["price"]), venue["city"]) if pd.notna(fact)]
if pd.notna(venue["rank"]) and len(venues) > 1:
    facts.append(f"**ranked {venue['rank']:,.0f} of {venues['rank'].count():,}**")
with title:
    heading(plain(venue["name"]), " · ".join(facts))

ratings.figures(venue_id)
ratings.trend_and_spread(venue_id)

for column, (name, stars) in zip(st.columns(2), (("praise", (4, 5)), ("complaints", (1, 2))), strict=True):
    search = reviews.Search(venue_id=venue_id, stars=stars, with_text=True)
    found, _ = session.ask(reviews.count_found, search)
    with column, panel(f"The latest {name}", f"{counted(found, 'review')} with {stars[0]} or {stars[1]} stars"):
        quotes(session.ask(reviews.find, search, limit=3), empty="None.")
st.page_link(
    "views/reviews.py", label="Read all its reviews", icon=":material/reviews:", query_params={"of": venue["label"]}
)

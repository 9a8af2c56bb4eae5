import streamlit as st

from dashboard import session
from dashboard.elements import heading, table
from dashboard.sections.league import FAIR_RATING, price_signs
from dashboard.wording import counted
from engine.insights.venues import league

venues = session.ask(league)
heading("All restaurants", f"{counted(len(venues), 'restaurant')}, the best loved first. Open one to see why.")

with st.container(horizontal=True, vertical_alignment="bottom"):
    words = st.text_input(
        "Search", placeholder="Name, cuisine or place", type="search", key="find", bind="query-params"
    )
    shown = venues
    for column, label in (("cuisine", "Cuisine"), ("city", "Place")):
        if len(choices := sorted(venues[column].dropna().unique())) > 1:
            chosen = st.multiselect(label, choices, placeholder="Any", key=column, bind="query-params")
            shown = shown[shown[column].isin(chosen)] if chosen else shown
    if venues["own"].any() and st.toggle("Only mine", key="mine", bind="query-params"):
        shown = shown[shown["own"]]

described = shown["name"].str.cat([shown["cuisine"], shown["city"]], sep=" ", na_rep="")
for word in words.split():
    shown = shown[described[shown.index].str.contains(word, case=False, regex=False)]

if shown.empty:
    st.info("No restaurant matches. Try fewer words or filters.", icon=":material/search_off:")
    st.stop()

columns = {
    "rank": st.column_config.NumberColumn("Rank", width=55),
    "label": st.column_config.TextColumn("Restaurant"),
    "estimate": st.column_config.ProgressColumn(
        "Fair rating", help=FAIR_RATING, min_value=1, max_value=5, format="%.2f"
    ),
    "rating": st.column_config.NumberColumn("Average", format="%.2f"),
    "reviews": st.column_config.NumberColumn("Reviews", format="localized"),
    "unhappy": st.column_config.NumberColumn("Unhappy", help="Ratings of 2 stars or fewer", format="%.0f%%"),
    "cuisine": "Cuisine",
    "price": "Price",
    "city": "Place",
}
shown = shown.assign(price=shown["price"].map(price_signs), unhappy=100 * shown["low_share"])
picked = table(
    shown,
    {name: config for name, config in columns.items() if shown[name].notna().any()},
    name="Restaurants",
    height=min(35 * len(shown) + 38, 633),
    on_select="rerun",
    selection_mode="single-cell",
)
st.caption("Click a row to open that restaurant.")
for position, _ in picked.selection.cells:
    st.switch_page("views/venue.py", query_params={"venue": shown["label"].iloc[position]})

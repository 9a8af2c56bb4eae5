import streamlit as st

from dashboard import session, state
from dashboard.charts import maps
from dashboard.guard import action
from dashboard.views.restaurants import groups
from dashboard.widgets import controls
from dashboard.widgets.elements import chart, heading, table
from dashboard.widgets.league import FAIR_RATING, price_signs
from dashboard.wording import counted
from engine.clock import recent
from engine.insights.restaurants.ratings import totals
from engine.insights.restaurants.venues import league
from engine.insights.scope import ALL
from engine.insights.sentiment import priorities

MAP_NOTE = "Bigger dots have more reviews. Click a dot, or draw round some, to narrow the table; double-click to undo."
STREETS_NOTE = "Your browser then asks openstreetmap.org for this area, which tells it where these restaurants are."

analysis, venues = session.current(), session.ask(league)
heading("All restaurants", f"{counted(len(venues), 'restaurant')}, the best loved first. Click a row to see why.")

search, saving = st.columns([4, 1], vertical_alignment="bottom")
with search:
    words = controls.text(
        "Search", "find", placeholder="Name, cuisine or place", type="search", label_visibility="collapsed"
    )
described = venues["name"].str.cat([venues["tags"], venues["city"]], sep=" ", na_rep="")
for word in words.split():
    venues = venues[described[venues.index].str.contains(word, case=False, regex=False)]
if venues.empty:
    st.info("No restaurant matches. Try fewer words.", icon=":material/search_off:")
    st.stop()

# Large dots first, so that they hide no small one. In the league's order, the worst would lie on top.
if len(placed := venues.dropna(subset=["latitude", "longitude"]).sort_values(["reviews", "venue_id"])[::-1]):
    # The choice is not in the URL, or a link could make it for someone else.
    streets = st.session_state.get("streets", False)
    figure = (maps.street_map if streets else maps.plan)(placed, session.ask(totals).rating)
    with st.container(border=True, gap=None):
        picked = chart(
            figure, "A map of the restaurants", on_select="rerun", key=f"map {streets} {words} {analysis.only}"
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(MAP_NOTE, width="stretch")
            st.toggle("Load streets from OpenStreetMap", key="streets", help=STREETS_NOTE)
    if picked.selection.point_indices:
        venues = placed.iloc[picked.selection.point_indices].sort_index()
if session.can_edit():
    with saving:
        groups.editor(venues["venue_id"].tolist())

gaps = session.ask(priorities.recent_gaps)
dates = ALL.during(session.ask(recent)).dates
to_fix = {} if gaps is None else {venue: first.label for venue, first in priorities.priorities(gaps).items()}
venues = venues.assign(
    price=venues["price"].map(price_signs),
    idle=venues["last_review"].where(~venues["active"]),
    cuisine=venues["tags"].str.replace("|", ", ").fillna(venues["cuisine"]),
    unhappy=100 * venues["low_share"],
    range=venues["low"].map("{:.2f}".format, na_action="ignore").astype("str")
    + venues["high"].map("–{:.2f}".format, na_action="ignore").astype("str"),
    fix=venues["venue_id"].map(to_fix),
    loved=venues["venue_id"].map({} if gaps is None else priorities.strengths(gaps)),
)
config = st.column_config
columns = {
    "rank": config.NumberColumn("Rank", width=50),
    "label": "Restaurant",
    "estimate": config.ProgressColumn(
        "Fair rating", help=FAIR_RATING, min_value=1, max_value=5, format="%.2f", width=130
    ),
    "range": config.TextColumn("95% range"),
    "reviews": config.NumberColumn("Reviews", format="localized"),
    "unhappy": config.NumberColumn("Unhappy", help="Ratings of 2 stars or fewer", format="%.0f%%"),
    "loved": config.TextColumn("Loved for", help=f"The theme on which it is furthest ahead of the others, {dates}"),
    "fix": config.TextColumn("Fix first", help=f"The theme that costs it the most stars, {dates}"),
    "idle": config.DateColumn("Inactive since", help="Its last review. It is not ranked", format="D MMM YYYY"),
    "cuisine": "Cuisine",
    "price": "Price",
    "city": "Place",
}


def open_clicked() -> None:
    for position, _ in st.session_state["league"].selection.cells:
        state.go("venue", venue=venues["venue_id"].iloc[position])


table(
    venues,
    {name: column for name, column in columns.items() if venues[name].notna().any()},
    name="Restaurants",
    height=min(33 * len(venues) + 38, 560 if len(placed) else 860),
    key="league",
    on_select=action(open_clicked),
    selection_mode="single-cell",
)

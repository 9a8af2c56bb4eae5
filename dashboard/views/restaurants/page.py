import streamlit as st

from dashboard import session, state
from dashboard.charts import maps
from dashboard.guard import action
from dashboard.views.restaurants import groups, side_by_side
from dashboard.widgets import controls
from dashboard.widgets.elements import chart, heading, table
from dashboard.widgets.league import FAIR_RATING, price_signs
from dashboard.wording import counted
from engine.insights.problems.ranking import firsts
from engine.insights.restaurants.ratings import totals
from engine.insights.restaurants.venues import league

MAP_NOTE = "Bigger dots have more reviews. Click a dot, or draw round some, to narrow the table; double-click to undo."
CROWDED = " Here a dot also stands for its smaller neighbours: search for a place to see each."
LATELY = "In the last 12 months, or more if those have too few reviews; its own page names the dates."
STREETS_NOTE = "Your browser then asks openstreetmap.org for this area, which tells it where these restaurants are."

analysis, venues = session.current(), session.ask(league)
order = ", the best loved first. Click a row to see why." if len(venues) > 1 else ". Click it to open its page."
heading("All restaurants", counted(len(venues), "restaurant") + order)

search, comparing, saving = st.columns([2, 3, 1], vertical_alignment="bottom")
with comparing:
    chosen = side_by_side.choose() if len(venues) > 1 else []
if together := len(chosen) > 1:
    venues = venues.set_index("venue_id").loc[chosen].reset_index()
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
placed = venues.dropna(subset=["latitude", "longitude"]).sort_values(["reviews", "venue_id"])[::-1]
if len(placed) and not together:
    # The choice is not in the URL, or a link could make it for someone else.
    streets = st.session_state.get("streets", False)
    figure = (maps.street_map if streets else maps.plan)(placed, session.ask(totals).rating)
    fronts = placed.index.to_series() if streets else maps.fronts(placed)
    with st.container(border=True, gap=None):
        picked = chart(
            figure, "A map of the restaurants", on_select="rerun", key=f"map {streets} {words} {analysis.only}"
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(MAP_NOTE + CROWDED * (not fronts.is_unique), width="stretch")
            st.toggle("Load streets from OpenStreetMap", key="streets", help=STREETS_NOTE)
    if picked.selection.point_indices:
        venues = placed[fronts.isin(fronts.unique()[picked.selection.point_indices])].sort_index()
if session.can_edit():
    with saving:
        groups.editor(venues["venue_id"].tolist())

first = session.ask(firsts)
venues = venues.assign(
    price=venues["price"].map(price_signs),
    idle=venues["last_review"].where(~venues["active"]),
    cuisine=venues["tags"].str.replace("|", ", ").fillna(venues["cuisine"]),
    unhappy=100 * venues["low_share"],
    range=venues["low"].map("{:.2f}".format, na_action="ignore").astype("str")
    + venues["high"].map("–{:.2f}".format, na_action="ignore").astype("str"),
    fix=venues["venue_id"].map(first["problem_label"]),
    loved=venues["venue_id"].map(first["loved_label"]),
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
    "loved": config.TextColumn("Loved for", help=f"What guests praise most, against elsewhere. {LATELY}", width=135),
    "fix": config.TextColumn("Fix first", help=f"Its biggest problem, if one is pressing. {LATELY}", width=165),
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
if together and len(venues) > 1:
    side_by_side.render(venues)

"""The dishes that mark a cuisine, and one guest's tastes."""

import streamlit as st

from dashboard import session
from dashboard.charts.basic import bars
from dashboard.charts.dishes import cuisine_grid, liked_ranges, taste_bars
from dashboard.views.dishes.parts import LIKED, about, behind, pick_point, share_column
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import panel, table
from dashboard.widgets.pickers import pick_guest
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from engine.insights.choices import choices
from engine.insights.dishes import mentions, tastes
from engine.insights.dishes.mentions import Selection
from engine.insights.restaurants.ratings import totals
from engine.insights.scope import of_cuisine

SHOWN = 12


def cuisines() -> None:
    telling = session.ask(tastes.telling)
    if telling.empty:
        st.info("No dish is named often enough to tell restaurants apart.", icon=":material/info:")
        return
    shares = session.ask(tastes.by_cuisine)
    if len(shares):
        caption = "The share of a cuisine's reviews that name the dish. Click a square to read them."
        with panel("The dishes that give each cuisine away", caption):
            cells = shares.stack().reset_index(name="share")
            cell = pick_point(cuisine_grid(shares), "Telling dishes by cuisine", cells, key="cuisine grid")
        if cell is not None and cell["share"] > 0:
            st.caption(f"In reviews of this cuisine: {plain(cell['cuisine'])}")
            about(Selection(scope=session.ask(of_cuisine, cell["cuisine"]), group=None, rolled_up=True), cell)
    if known := session.ask(choices).cuisines:
        _one_cuisine(controls.choose("Cuisine", "kitchen", known, width=300))
    by_forests = telling["method"][0] == "forests"
    method = (
        "Chosen by one random forest per cuisine, which tells its restaurants from the rest."
        if by_forests
        else "The file has too few cuisines to compare, so these are the dishes most tied to particular places."
    )
    with st.expander(f"The {counted(len(telling), 'telling dish', 'telling dishes')}", expanded=not by_forests):
        st.caption(f"{method} Guests' and restaurants' tastes are measured by them.")
        columns = {"dish": "Dish"} | ({"cuisine": "Points to"} if by_forests else {})
        columns |= {"reviews": "Reviews", "label": "Named most at", "share": share_column("Its share of them")}
        table(telling.round(2), columns, name="Telling dishes")


def _one_cuisine(cuisine: str) -> None:
    which = Selection(scope=session.ask(of_cuisine, cuisine), rolled_up=True)
    most = session.ask(mentions.scores, which).head(SHOWN)
    if most.empty:
        st.caption("No review of this cuisine names a dish.")
        return
    left, right = st.columns(2)
    with (
        left,
        panel(f"Named most: {plain(most['dish'][0])}", f"{plain(cuisine)}. Click a dish to read about it."),
    ):
        figure = bars(most["dish"], most["reviews"], axis="Reviews")
        clicked = [pick_point(figure, "Reviews that name each dish", most, key=f"named {which}")]
    if len(ranked := most[most["ranked"]].sort_values("estimate", ascending=False)):
        loved = mentions.standouts(ranked)[0]
        title = "None of these is clearly loved" if loved is None else f"Clearly loved: {plain(loved['dish'])}"
        with right, panel(title, "With 95% ranges, against the cuisine's average dish", help=LIKED):
            figure = liked_ranges(ranked, ranked["dish"], session.ask(mentions.totals, which)["liked"])
            clicked.append(pick_point(figure, "Liking of each dish", ranked, key=f"liked {which}"))
    about(which, next((row for row in clicked if row is not None), most.iloc[0]))


def guest() -> None:
    if not session.ask(totals).guests:
        st.info("Tastes need a column that says who wrote each review.", icon=":material/info:")
        return
    with st.container(width=300):
        user_id, name = pick_guest()
    taste = session.ask(tastes.guest_taste, user_id).head(SHOWN) if user_id else None
    if user_id is None or taste is None or taste.empty:
        st.info(f"{plain(name)} has not named a telling dish yet.", icon=":material/info:")
        return
    left, right = st.columns(2)
    caption = "Shares of their taste; rarer dishes count for more. Green: liked, orange: faulted."
    with left, panel(f"{plain(name)} leans to {plain(taste['dish'][0])}", caption):
        chosen = pick_point(taste_bars(taste), "The guest's telling dishes", taste, key=f"taste {user_id}")
    if len(venues := session.ask(tastes.venues_to_taste, user_id, limit=SHOWN)):
        caption = "Places they have not reviewed, by how far happy guests there name the same dishes (0 to 1)"
        with right, panel(f"{plain(venues['label'][0])} serves their kind of food", caption):
            figure = bars(venues["label"], venues["match"], number=".2f", notes=venues["dishes"].str.join(", "))
            reviews = [
                behind(Selection(group=None, rolled_up=True, dish=venue.dishes[0]).at(venue.venue_id))
                for venue in venues.itertuples()
            ]
            evidence.clickable(figure, "Match of tastes", reviews)
    dish = taste["dish"][0] if chosen is None else chosen["dish"]
    with panel(f"On {plain(dish)}, in their words", "Click another dish above to read about it."):
        which = Selection(group=None, rolled_up=True, dish=dish, user_id=user_id)
        quotes(session.ask(mentions.said, which, praise=None, limit=4))

"""The loved and the disappointing dishes, overall and per restaurant."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.basic import bars
from dashboard.charts.dishes import liked_ranges, popularity_map
from dashboard.views.dishes.parts import (
    LIKED,
    about,
    behind,
    one_side,
    pick_point,
    pick_scope,
    share_column,
    what_guests_say,
)
from dashboard.widgets import evidence
from dashboard.widgets.elements import panel, table
from dashboard.wording import counted, plain
from engine.insights.dishes import mentions
from engine.insights.dishes.mentions import Scope

NO_DISHES = "No review here names one. If your dishes have names of their own, add them under “Edit the dishes”."
SHOWN = 8


def render() -> None:
    scope = pick_scope()
    scores, overall = session.ask(mentions.scores, scope), session.ask(mentions.totals, scope)
    if scores.empty:
        st.info(NO_DISHES, title="No dishes found", icon=":material/no_meals:")
        return
    counts = f"{counted(overall['dishes'], 'dish', 'dishes')} in {counted(overall['reviews'], 'review')}"
    mapped = scores[scores["ranked"]].head(mentions.MAPPED)
    if len(mapped) < 3:
        most = scores.head(12)
        with panel(f"Named most: {plain(most['dish'][0])}", f"{counts}: too few opinions to rank them"):
            figure = bars(most["dish"], most["reviews"], axis="Reviews")
            chosen = pick_point(figure, "Reviews that name each dish", most, key=f"named {scope}")
        about(scope, most.iloc[0] if chosen is None else chosen)
    else:
        title, notable = _finding(mapped, overall["liked"])
        with panel(title, f"The {len(mapped)} most named of {counts}. Click one to read about it.", help=LIKED):
            figure = popularity_map(mapped, overall["liked"])
            chosen = pick_point(figure, "Popularity against liking", mapped, key=f"map {scope}")
        about(scope, notable if chosen is None else chosen)
        best_and_worst(scope)
    with st.expander("Every dish"):
        liked = share_column("Liked it", help=LIKED)
        listed = scores.assign(estimate=scores["estimate"].where(scores["ranked"]).round(2))
        table(listed, {"dish": "Dish", "reviews": "Reviews", "opinions": "Opinions", "estimate": liked}, name="Dishes")


def best_and_worst(scope: Scope) -> None:
    """The two ends of the ranking; a click on a dish opens its quotes. Shows nothing without enough opinions."""
    ends = mentions.ends(session.ask(mentions.scores, scope), limit=SHOWN)
    average = session.ask(mentions.totals, scope)["liked"]
    for column, rows, title in zip(st.columns(2), ends, ("Best liked", "Least liked"), strict=True):
        if len(rows):
            caption = "With 95% ranges, against the average dish. Click one to read about it."
            with column, panel(f"{title}: {plain(rows['dish'].iloc[0])}", caption, help=LIKED):
                reviews = [behind(dish, scope.venue_id) for dish in rows["dish"]]
                evidence.clickable(liked_ranges(rows, rows["dish"], average), f"{title} dishes", reviews)


def by_restaurant() -> None:
    scope = pick_scope(venue=False)
    venues = session.ask(mentions.by_venue, scope).round(2)
    if venues.empty:
        st.info(NO_DISHES, title="No dishes found", icon=":material/no_meals:")
        return
    columns = {
        "label": "Restaurant",
        "most_named": "Named most",
        "reviews": "In reviews",
        "best": "Best",
        "best_liked": share_column("Best: liked by", help=LIKED),
        "worst": "Worst",
        "worst_liked": share_column("Worst: liked by", help=LIKED),
    }
    with panel("Each restaurant's best and worst", "Select a restaurant to read what its guests say."):
        options = {"on_select": "rerun", "selection_mode": "single-row", "key": f"venues {scope}"}
        picked = table(venues, columns, name="Dishes by restaurant", **options).selection.rows
    venue = venues.iloc[picked[0] if picked and picked[0] < len(venues) else 0]
    here = replace(scope, venue_id=venue["venue_id"])
    if pd.isna(venue["worst"]):
        what_guests_say(replace(here, dish=venue["most_named"]))
        return
    for column, end in zip(st.columns(2), ("best", "worst"), strict=True):
        with column:
            one_side(replace(here, dish=venue[end]), praise=end == "best")


def _finding(mapped: pd.DataFrame, average: float) -> tuple[str, pd.Series]:
    """The map's title, and the dish that it is about."""
    if (dish := mentions.let_down(mapped)) is not None:
        liked = f"{dish['liked']:.0%} liked the {plain(dish['dish'])}, against {average:.0%} for the average dish"
        return f"Popular but disappointing: {liked}", dish
    if (dish := mentions.favourite(mapped)) is not None:
        return f"No popular dish clearly disappoints, and {dish['liked']:.0%} liked the {plain(dish['dish'])}", dish
    return f"Guests name {plain(mapped['dish'].iloc[0])} most, and no popular dish stands out", mapped.iloc[0]

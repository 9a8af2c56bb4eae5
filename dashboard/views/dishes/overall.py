"""The loved and the disappointing dishes, overall and per restaurant."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.basic import bars
from dashboard.charts.dishes import liked_ranges, popularity_map
from dashboard.report.workbook import DISHES, listed_dishes
from dashboard.views.dishes.parts import (
    LIKED,
    about,
    behind,
    one_side,
    pick_point,
    pick_selection,
    share_column,
    what_guests_say,
)
from dashboard.widgets import evidence
from dashboard.widgets.elements import panel, table
from dashboard.wording import counted, plain
from engine.insights.dishes import mentions
from engine.insights.dishes.mentions import Selection
from engine.insights.restaurants.ratings import totals

NO_DISHES = "No review here names one. If your dishes have names of their own, add them under “Edit the dishes”."
SHOWN = 8


def render() -> None:
    which = pick_selection()
    scores, overall = session.ask(mentions.scores, which), session.ask(mentions.totals, which)
    if scores.empty:
        st.info(NO_DISHES, title="No dishes found", icon=":material/no_meals:")
        return
    counts = f"{counted(overall['dishes'], 'dish', 'dishes')} in {counted(overall['reviews'], 'review')}"
    mapped = scores[scores["ranked"]].head(mentions.MAPPED)
    if len(mapped) < 3:
        most = scores.head(12)
        with panel(f"Named most: {plain(most['dish'][0])}", f"{counts}: too few opinions to rank them"):
            figure = bars(most["dish"], most["reviews"], axis="Reviews")
            chosen = pick_point(figure, "Reviews that name each dish", most, key=f"named {which}")
        about(which, most.iloc[0] if chosen is None else chosen)
    else:
        title, notable = finding(mapped, overall["liked"])
        with panel(title, f"The {len(mapped)} most named of {counts}. Click one to read about it.", help=LIKED):
            figure = popularity_map(mapped, overall["liked"])
            chosen = pick_point(figure, "Popularity against liking", mapped, key=f"map {which}")
        about(which, notable if chosen is None else chosen)
        best_and_worst(which)
    every = st.expander("Every dish", on_change="rerun", key="every dish")
    if every.open:
        columns = {
            name: share_column(label, help=LIKED) if name in ("liked", "estimate") else label
            for name, label in DISHES.items()
        }
        with every:
            table(listed_dishes(scores), columns, name="Dishes")


def best_and_worst(which: Selection) -> None:
    """The two ends of the ranking; a click on a dish opens its quotes. Shows nothing without enough opinions."""
    scores, average = session.ask(mentions.scores, which), session.ask(mentions.totals, which)["liked"]
    dates = session.ask(totals, which.scope).dates or "all dates"
    ends = zip(mentions.ends(scores, limit=SHOWN), mentions.standouts(scores), ("loved", "disappointing"), strict=True)
    for column, (rows, clear, verdict) in zip(st.columns(2), ends, strict=True):
        if len(rows):
            title = f"No dish is clearly {verdict}" if clear is None else f"Clearly {verdict}: {plain(clear['dish'])}"
            end = "highest" if verdict == "loved" else "lowest"
            with (
                column,
                panel(title, f"The {end} ranked, with 95% ranges, in reviews of {dates}. Click one.", help=LIKED),
            ):
                reviews = [behind(replace(which, dish=dish)) for dish in rows["dish"]]
                evidence.clickable(liked_ranges(rows, rows["dish"], average), f"The {end} ranked dishes", reviews)


def by_restaurant() -> None:
    which = pick_selection(venue=False)
    venues = session.ask(mentions.by_venue, which).round(2)
    if venues.empty:
        st.info(NO_DISHES, title="No dishes found", icon=":material/no_meals:")
        return
    columns = {
        "label": "Restaurant",
        "most_named": "Named most",
        "reviews": "In reviews",
        "best": "Ranked first",
        "best_liked": share_column("First: liked it", help=LIKED),
        "best_opinions": "First: opinions",
        "worst": "Ranked last",
        "worst_liked": share_column("Last: liked it", help=LIKED),
        "worst_opinions": "Last: opinions",
    }
    with panel(
        "The two ends of each restaurant's ranking",
        "With few opinions, the order may be chance. Select a row to read them.",
    ):
        options = {"on_select": "rerun", "selection_mode": "single-row", "key": f"venues {which}"}
        picked = table(venues, columns, name="Dishes by restaurant", **options).selection.rows
    venue = venues.iloc[picked[0] if picked and picked[0] < len(venues) else 0]
    here = which.at(venue["venue_id"])
    if pd.isna(venue["worst"]):
        what_guests_say(replace(here, dish=venue["most_named"]))
        return
    for column, end in zip(st.columns(2), ("best", "worst"), strict=True):
        with column:
            one_side(replace(here, dish=venue[end]), praise=end == "best")


def finding(mapped: pd.DataFrame, average: float) -> tuple[str, pd.Series]:
    """The map's title, and the dish that it is about."""
    if (dish := mentions.let_down(mapped)) is not None:
        liked = f"{dish['liked']:.0%} liked the {plain(dish['dish'])}, against {average:.0%} for the average dish"
        return f"Popular but disappointing: {liked}", dish
    if (dish := mentions.favourite(mapped)) is not None:
        return f"No popular dish clearly disappoints, and {dish['liked']:.0%} liked the {plain(dish['dish'])}", dish
    return f"Guests name {plain(mapped['dish'].iloc[0])} most, and no popular dish stands out", mapped.iloc[0]

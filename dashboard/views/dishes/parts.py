"""What the sections about dishes share: the choice of mentions, clickable charts, and the quotes behind them."""

from dataclasses import replace
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import session
from dashboard.charts.dishes import dish_over_time
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import chart, panel
from dashboard.widgets.evidence import Evidence
from dashboard.widgets.pickers import label_of, pick_any_venue, several_venues
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from engine.insights.dishes import mentions, trends
from engine.insights.dishes.mentions import Group, Selection
from engine.insights.restaurants.ratings import scopes_of
from engine.insights.reviews.search import Search

LIKED = (
    "“Liked it” is the share of the reviews with an opinion on the dish that praise it. Only the words about the dish "
    "count, not the stars. The “fair share” pulls that towards the average when opinions are few. A dish needs "
    f"{mentions.FEWEST_OPINIONS} to be ranked, and is grey if chance could explain its difference."
)
QUOTES = 3
_TONES = {1: "Praise for", 0: "Reviews that name", -1: "Complaints about"}
_GROUPS: dict[Group, str] = {"food": "Food", "drinks": "Drinks", "other": "Sauces, garnishes and courses"}


def pick_selection(*, venue: bool = True) -> Selection:
    """The controls above a section."""
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        venue_id = pick_any_venue(label_visibility="collapsed", width=300) if venue else None
        group = controls.segments("Show", "show", _GROUPS, label_visibility="collapsed")
        rolled_up = pick_rolled_up()
    return Selection(group=group, rolled_up=rolled_up).at(venue_id)


def pick_rolled_up() -> bool:
    return controls.toggle("Group variants", "grouped", help="Count pepperoni pizza as pizza.")


def pick_point(figure: go.Figure, alt: str, rows: pd.DataFrame, *, key: str) -> pd.Series | None:
    """Show a figure whose points are `rows`, and return the selected row."""
    points = chart(figure, alt, on_select="rerun", selection_mode="points", key=key).selection.points
    return rows.iloc[points[0]["point_index"]] if points and points[0]["point_index"] < len(rows) else None


def share_column(label: str, *, help: str | None = None) -> Any:
    return st.column_config.ProgressColumn(label, format="percent", min_value=0, max_value=1, help=help)


def behind(which: Selection, *, tone: int = 0) -> Evidence:
    """The reviews that `which` counts, for the drawer."""
    place = f" at {label_of(which.scope.venue_id)}" if which.scope.venue_id else ""
    return Evidence(f"{_TONES[tone]} {which.dish}{place}", Search(scope=which.scope, dish=which, tone=tone))


def over_time(which: Selection, title: str) -> None:
    """One dish's trend, if it spans several periods."""
    periods, grain = session.ask(trends.over_time, which)
    if len(periods) > 1:
        reviews = [behind(replace(which, scope=part)) for part in scopes_of(periods, which.scope)]
        with panel(title, f"{counted(periods['reviews'].sum(), 'review')}, per {grain}. Click one to read them."):
            evidence.clickable(dish_over_time(periods, grain), f"Liking and mentions per {grain}", reviews)


def what_guests_say(which: Selection) -> None:
    """The clearest praise and complaints about the dish of `which`, side by side."""
    tally = session.ask(mentions.totals, which)
    if not tally["opinions"]:
        title = plain(behind(which).title)
        with panel(title, f"{counted(tally['reviews'], 'review')}, without an opinion of it"):
            quotes(session.ask(mentions.said, which, praise=None))
        return
    for column, praise in zip(st.columns(2), (True, False), strict=True):
        with column:
            one_side(which, praise=praise)


def one_side(which: Selection, *, praise: bool) -> None:
    tally = session.ask(mentions.totals, which)
    count = round(tally["opinions"] * (tally["liked"] if praise else 1 - tally["liked"]))
    more = behind(which, tone=1 if praise else -1)
    with panel(plain(more.title), f"{count:,} of {counted(tally['opinions'], 'opinion')}, the clearest first"):
        quotes(session.ask(mentions.said, which, praise=praise, limit=QUOTES), empty="None.")
        if count > QUOTES:
            evidence.button(f"Read all {count:,}", more)


def about(which: Selection, row: pd.Series) -> None:
    """Quotes for a row of a ranking, and the way to that dish's own tab."""
    what_guests_say(replace(which, dish=row["dish"]))
    label = f"{'Where to eat' if several_venues() else 'More about'} {plain(row['dish'])} →"
    controls.link("dishes", label, tab="one", dish=row["dish"], grouped=which.rolled_up or None)

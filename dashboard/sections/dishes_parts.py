"""What the sections about dishes share: the choice of mentions, clickable charts, and the quotes behind them."""

from dataclasses import replace

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import session
from dashboard.elements import chart, panel, pick_venue
from dashboard.quotes import quotes
from dashboard.wording import counted, plain
from engine.insights import dishes
from engine.insights.dishes import Group, Scope

LIKED = (
    "Of the reviews with an opinion on the dish, the share that praise it. Only the words about the dish count, not "
    "the stars. Dishes with few opinions are pulled towards the average, and need "
    f"{dishes.FEWEST_OPINIONS} to be ranked."
)
_GROUPS: dict[str, Group] = {"Food": "food", "Drinks": "drinks", "Sauces, garnishes and courses": "other"}


def pick_scope(*, venue: bool = True) -> Scope:
    """The controls above a section, kept in the URL."""
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        venue_id = pick_venue(key="at", optional=True, label_visibility="collapsed", width=300) if venue else None
        group = st.segmented_control(
            "Show",
            list(_GROUPS),
            default="Food",
            required=True,
            key="show",
            bind="query-params",
            label_visibility="collapsed",
        )
        rolled_up = pick_rolled_up()
    return Scope(group=_GROUPS[group], rolled_up=rolled_up, venue_id=venue_id)


def pick_rolled_up() -> bool:
    return st.toggle("Group variants", key="grouped", bind="query-params", help="Count pepperoni pizza as pizza.")


def clickable(figure: go.Figure, alt: str, rows: pd.DataFrame, *, key: str) -> pd.Series | None:
    """Show a figure whose points are `rows`, and return the clicked row."""
    points = chart(figure, alt, on_select="rerun", selection_mode="points", key=key).selection.points
    index = points[0]["curve_number"] + points[0]["point_index"] if points else len(rows)
    return rows.iloc[index] if index < len(rows) else None


def what_guests_say(scope: Scope, *, place: str = "") -> None:
    """The latest praise and complaints about the dish of `scope`, side by side."""
    tally = session.ask(dishes.totals, scope)
    if not tally["opinions"]:
        with panel(f"Guests name {_subject(scope, place)} without judging it", counted(tally["reviews"], "review")):
            quotes(session.ask(dishes.said, scope, praise=None))
        return
    for column, praise in zip(st.columns(2), (True, False), strict=True):
        with column:
            one_side(scope, praise=praise, place=place)


def one_side(scope: Scope, *, praise: bool, place: str = "") -> None:
    tally = session.ask(dishes.totals, scope)
    title, share = ("Praise for", tally["liked"]) if praise else ("Complaints about", 1 - tally["liked"])
    caption = f"{share * tally['opinions']:,.0f} of {counted(tally['opinions'], 'opinion')}, the latest first"
    with panel(f"{title} {_subject(scope, place)}", caption):
        quotes(session.ask(dishes.said, scope, praise=praise), empty="None.")


def about(scope: Scope, row: pd.Series) -> None:
    """Quotes for a row of a ranking, and the way to that dish's own tab."""
    what_guests_say(replace(scope, dish=row["dish"]))
    query = {"tab": "One dish", "dish": row["dish"]} | ({"grouped": "true"} if scope.rolled_up else {})
    st.page_link("views/dishes.py", label=f"Where to eat {plain(row['dish'])} →", query_params=query)


def _subject(scope: Scope, place: str) -> str:
    return plain(scope.dish) + (f" at {plain(place)}" if place else "")

"""One dish: where to eat it, how it fares over time, its variants, and what guests say."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.basic import bars
from dashboard.charts.dishes import dish_over_time, liked_ranges
from dashboard.elements import chart, panel, pick_venue
from dashboard.sections.dishes_overall import NO_DISHES, SHOWN
from dashboard.sections.dishes_parts import LIKED, clickable, pick_rolled_up, what_guests_say
from dashboard.wording import counted, plain
from engine.insights import dishes, dishes_trends
from engine.insights.dishes import Scope
from engine.insights.venues import venue_labels

OFFERED = 5000  # names in the picker


def render() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        picker = st.container(width=300)
        venue_id = pick_venue(key="at", optional=True, label_visibility="collapsed", width=300)
        everything = Scope(group=None, rolled_up=pick_rolled_up())
    names = session.ask(dishes.offered, everything, limit=OFFERED)
    if not names:
        st.info(NO_DISHES, title="No dishes found", icon=":material/no_meals:")
        return
    dish = picker.selectbox("Dish", names, key="dish", bind="query-params", label_visibility="collapsed")
    scope = replace(everything, dish=dish, venue_id=venue_id)
    tally = session.ask(dishes.totals, scope)
    if not tally["reviews"]:
        st.info(f"No review of this restaurant names {plain(dish)}.", icon=":material/no_meals:")
        return

    chosen = _where_to_eat(scope) if venue_id is None else None
    if chosen is not None:
        what_guests_say(replace(scope, venue_id=chosen["venue_id"]), place=chosen["label"])
    else:
        what_guests_say(scope, place=session.ask(venue_labels)[venue_id] if venue_id else "")
    _trend_and_variants(scope, tally)


def _where_to_eat(scope: Scope) -> pd.Series | None:
    """The best and the worst restaurants for the dish; returns a clicked one."""
    venues = session.ask(dishes.where_to_eat, scope)
    best, worst = dishes.ends(venues, limit=SHOWN)
    name, alt = plain(scope.dish), "Restaurants by their guests' opinion of the dish"
    if len(venues) == 1:
        st.caption(f"Only guests of {plain(venues['label'][0])} name it.")
        return None
    if worst.empty:
        most = venues.head(SHOWN)
        caption = f"Named at {counted(len(venues), 'restaurant')}; too few of them have enough opinions for a ranking"
        with panel(f"Guests name {name} most at {plain(most['label'][0])}", caption):
            return clickable(bars(most["label"], most["reviews"], axis="Reviews"), alt, most, key=f"most {scope}")
    average, clicked = session.ask(dishes.totals, scope)["liked"], []
    titles = (f"For {name}, go to {plain(best['label'].iloc[0])}", f"Least liked at {plain(worst['label'].iloc[0])}")
    caption = f"Named at {counted(len(venues), 'restaurant')}. Click one to read its reviews."
    for column, rows, title in zip(st.columns(2), (best, worst), titles, strict=True):
        with column, panel(title, caption, help=LIKED):
            clicked.append(clickable(liked_ranges(rows, rows["label"], average), alt, rows, key=f"{title} {scope}"))
    return next((row for row in clicked if row is not None), None)


def _trend_and_variants(scope: Scope, tally: pd.Series) -> None:
    periods, grain = session.ask(dishes_trends.over_time, scope)
    variants = session.ask(dishes.variants, scope)
    left, right = st.columns([2, 1]) if len(periods) > 1 and len(variants) > 1 else (st.container(), st.container())
    if len(periods) > 1:
        with left, panel("Over time", f"{counted(tally['reviews'], 'review')}, per {grain}"):
            chart(dish_over_time(periods, grain), f"Liking and mentions per {grain}")
    if len(variants) > 1:
        with right, panel("Its variants", "Reviews that name each"):
            chart(bars(variants["variant"], variants["reviews"]), "Reviews that name each variant")

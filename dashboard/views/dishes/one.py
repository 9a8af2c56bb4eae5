"""One dish: where to eat it, how it fares over time, its variants, and what guests say."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.basic import bars
from dashboard.charts.dishes import liked_ranges
from dashboard.views.dishes.overall import NO_DISHES, SHOWN
from dashboard.views.dishes.parts import LIKED, behind, over_time, pick_rolled_up, what_guests_say
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import panel
from dashboard.widgets.pickers import pick_any_venue, several_venues
from dashboard.wording import counted, plain
from engine.insights.dishes import mentions
from engine.insights.dishes.mentions import Selection

OFFERED = 5000  # names in the picker
_NOT_NAMED = "“{}” is not among the dishes named in these reviews."


def render() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        picker = st.container(width=300)
        venue_id = pick_any_venue(label_visibility="collapsed", width=300)
        everything = Selection(group=None, rolled_up=pick_rolled_up())
    names = session.ask(mentions.offered, everything, limit=OFFERED)
    if not names:
        st.info(NO_DISHES, title="No dishes found", icon=":material/no_meals:")
        return
    with picker:
        dish = controls.choose_subject("Dish", "dish", names, missing=_NOT_NAMED.format, label_visibility="collapsed")
    which = replace(everything, dish=dish).at(venue_id)
    if not session.ask(mentions.totals, which)["reviews"]:
        st.info(f"No review of this restaurant names {plain(dish)}.", icon=":material/no_meals:")
        return
    if venue_id is None and several_venues():
        _where_to_eat(which)
    what_guests_say(which)
    over_time(which, "Over time")
    if len(variants := session.ask(mentions.variants, which)) > 1:
        with panel("Its variants", "Reviews that name each. Click one to read them."):
            reviews = [behind(replace(which, dish=variant, rolled_up=False)) for variant in variants["variant"]]
            evidence.clickable(bars(variants["variant"], variants["reviews"]), "Reviews per variant", reviews)


def _where_to_eat(which: Selection) -> None:
    venues = session.ask(mentions.where_to_eat, which)
    best, worst = mentions.ends(venues, limit=SHOWN)
    name, caption = plain(which.dish), f"Named at {counted(len(venues), 'active restaurant')}. Click one to read."

    def reviews(rows: pd.DataFrame) -> list[evidence.Evidence]:
        return [behind(which.at(venue_id)) for venue_id in rows["venue_id"]]

    if len(venues) <= 1:
        st.caption(f"Among active restaurants, it is named at {plain(next(iter(venues['label']), 'none'))}.")
    elif worst.empty:
        most = venues.head(SHOWN)
        with panel(f"Guests name {name} most at {plain(most['label'][0])}", f"Too few opinions to rank. {caption}"):
            evidence.clickable(bars(most["label"], most["reviews"], axis="Reviews"), "Reviews by place", reviews(most))
    else:
        average = session.ask(mentions.totals, which)["liked"]
        ends = (
            (best, f"For {name}, go to", "Nowhere is it clearly better"),
            (worst, "It disappoints at", "Nowhere is it clearly worse"),
        )
        for column, (rows, title, neutral), clear in zip(st.columns(2), ends, mentions.standouts(venues), strict=True):
            with column, panel(neutral if clear is None else f"{title} {plain(clear['label'])}", caption, help=LIKED):
                alt = "Where it is liked " + ("most" if rows is best else "least")
                evidence.clickable(liked_ranges(rows, rows["label"], average), alt, reviews(rows))

"""A newcomer's three ways in: either-or rounds, a short profile, or popular places. They can be mixed."""

import pandas as pd
import streamlit as st

from dashboard.guard import action
from dashboard.widgets import controls
from dashboard.widgets.elements import panel
from dashboard.wording import plain
from engine.recommenders.serving.feedback import Event
from engine.recommenders.serving.guests import Guest

ROUNDS, POPULAR = 5, 12
SKIPPED = "skipped venues"  # a key of the session state


def facts(venue: pd.Series) -> str:
    """Cuisine, price and place, as Markdown."""
    price = "$" * int(venue["price"]) if pd.notna(venue["price"]) else None
    return " · ".join(plain(fact) for fact in (venue["cuisine"], price, venue["city"]) if pd.notna(fact))


def render(guest: Guest, events: list[Event], venues: pd.DataFrame) -> None:
    ways = {"Either-or": _either_or, "Short profile": _profile, "Popular places": _popular}
    if (venues[["cuisine", "price", "city"]].nunique() < 2).all():
        del ways["Short profile"]
    with st.container(), panel("What do you like?"):  # the container keeps it from stretching
        way = controls.segments("Way in", "way", list(ways), label_visibility="collapsed")
        ways[way](guest, events, venues)


def _either_or(guest: Guest, events: list[Event], venues: pd.DataFrame) -> None:
    skipped = st.session_state.setdefault(SKIPPED, {}).setdefault(guest.user_id, [])
    pair, done = guest.next_pair(skipping=skipped), sum("over" in event.detail for event in events)
    if pair is None:
        st.caption("There are no more places to compare.")
        return
    progress = f"Round {done + 1} of {ROUNDS}" if done < ROUNDS else "That is enough to go on, but you may carry on"
    st.caption(f"{progress}. Where would you rather eat?")
    for side, (column, chosen, other) in enumerate(zip(st.columns(2), pair, pair[::-1], strict=True)):
        column.button(
            f"**{plain(venues.loc[chosen, 'label'])}**  \n{facts(venues.loc[chosen])}",
            key=f"either {side} {chosen}",
            on_click=action(guest.choose),
            args=(chosen,),
            kwargs={"over": other},
            width="stretch",
            wrap=True,
        )
    st.button(
        "Neither: show me two others",
        icon=":material/skip_next:",
        type="tertiary",
        on_click=action(skipped.extend),
        args=(pair,),
    )


def _profile(guest: Guest, events: list[Event], venues: pd.DataFrame) -> None:
    known = venues.groupby("cuisine")["reviews"].sum().sort_values(ascending=False).index.tolist()
    cuisines = st.multiselect("Favourite cuisines", known, max_selections=5, placeholder="Any") if known else []
    prices, places = (sorted(venues[column].dropna().unique()) for column in ("price", "city"))
    price = place = None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(prices) > 1:
            price = st.segmented_control("Price", list(map(int, prices)), format_func=lambda level: "\\$" * level)
        if len(places) > 1:
            place = st.selectbox("Place", places, index=None, placeholder="Anywhere")
        st.button(
            "Use this profile",
            type="primary",
            on_click=action(guest.describe),
            kwargs={"cuisines": cuisines, "price": price, "city": place},
            disabled=not (cuisines or price or place),
        )


def _popular(guest: Guest, events: list[Event], venues: pd.DataFrame) -> None:
    st.caption("Pick any that you would enjoy.")
    picked = {event.venue_id for event in events}
    with st.container(horizontal=True):
        for venue_id, venue in venues.head(POPULAR).iterrows():
            st.button(
                plain(venue["label"]),
                key=f"popular {venue_id}",
                help=facts(venue) or None,
                icon=":material/check:" if venue_id in picked else None,
                disabled=venue_id in picked,
                on_click=action(guest.choose),
                args=(venue_id,),
            )

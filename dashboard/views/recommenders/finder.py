"""Lists to order: for a guest, for a group, or like a venue, within filters."""

from typing import Any

import streamlit as st

from dashboard import session
from dashboard.views.recommenders.picks import live_list, show_picks, venue_name
from dashboard.widgets import controls
from dashboard.widgets.elements import panel
from dashboard.widgets.pickers import guest_names, pick_guest, pick_venue
from engine.analysis.analysis import Analysis
from engine.insights.recommenders.comparison import TITLES, default_list_model
from engine.insights.restaurants.venues import venue_labels
from engine.recommenders.serving.wishes import wish_choices

KINDS = {"guest": "A guest", "group": "A group", "restaurant": "Like a restaurant"}
STRATEGIES = {"average": "Happiest on average", "least_misery": "Nobody unhappy"}
NONE_LEFT = "No venue passes these filters."


def render() -> None:
    asking, results = st.columns([2, 3])
    finders = {"guest": _for_guest, "group": _for_group, "restaurant": _like_venue}
    with asking.container(border=True):
        kind = controls.segments("For", "for", KINDS)
        subject = st.container()
        wishes = _wishes()
    with subject:
        finders[kind](results, wishes)


def _wishes() -> dict[str, Any]:
    """Only the filters that the data can answer are offered."""
    choices, wishes = session.ask(wish_choices), dict[str, Any]()
    if choices["cuisine"]:
        wishes["cuisine"] = controls.choose_several("Cuisine", "wish_cuisine", choices["cuisine"], placeholder="Any")
    if choices["price"]:
        levels = {level: "$" * level for level in choices["price"]}
        wishes["price"] = controls.choose_several("Price", "wish_price", levels, placeholder="Any")
    if choices["dish"]:
        hint = "Named in its reviews, and not faulted on balance."
        wishes["dish"] = controls.choose_any("Dish", "wish_dish", choices["dish"], placeholder="Any", help=hint)
    labels = session.ask(venue_labels)
    if placed := labels[labels.index.isin(choices["near"])].to_dict():
        near = controls.choose_any("Near", "wish_near", placed, placeholder="Any")
        if near:
            km = controls.slider("Within", "wish_km", 0.5, 20.0, default=3.0, step=0.5, format="%.1f km")
            wishes |= {"near": near, "within_km": km}
    return {name: wish for name, wish in wishes.items() if wish}


def _for_guest(results: Any, wishes: dict[str, Any]) -> None:
    user_id, name = pick_guest()
    hint = "Higher gives up some fit for venues that are less like each other."
    variety = controls.slider("Variety", "variety", 0.0, 1.0, default=0.0, step=0.1, help=hint)
    model = session.ask(default_list_model)
    caption = f"By {TITLES[model]}. Stars are the forecast for this guest."
    with results, panel(f"{name} might try these", caption):
        show_picks(live_list(user_id, None, variety=variety, **wishes), user_id, model)


def _for_group(results: Any, wishes: dict[str, Any]) -> None:
    names = guest_names()
    members = controls.choose_several("Guests", "party", list(names), default=list(names)[:3], max_selections=20)
    strategy = controls.choose("Aim", "aim", STRATEGIES, widget=st.radio, horizontal=True)
    picks = session.current().recommend_group([names[name] for name in members], strategy=strategy, **wishes)
    has_stars = session.current().serving.forecaster is not None
    notes = [
        f"{pick.average:.1f} ★ on average, at least {pick.lowest:.1f}" if has_stars else ""
        for pick in picks.itertuples()
    ]
    with results, panel("Where the group might go", "The members' own lists, pooled and ordered for them all"):
        _numbered(picks["venue_id"].tolist(), notes, NONE_LEFT if members else "Choose the guests.")


def _like_venue(results: Any, wishes: dict[str, Any]) -> None:
    venue_id = pick_venue()
    picks = session.ask(Analysis.similar_venues, venue_id, **wishes)
    basis = (
        "its facts alone, as it has no reviews" if (picks["basis"] != "reviews").any() else "kind, dishes and guests"
    )
    with results, panel(f"Most like {venue_name(venue_id)}", f"By {basis}"):
        _numbered(picks["venue_id"].tolist(), [f"{score:.0%} alike" for score in picks["score"]], NONE_LEFT)


def _numbered(venues: list[str], notes: list[str], empty: str) -> None:
    lines = [
        f"1. {venue_name(venue)}" + (note and f" :gray[{note}]") for venue, note in zip(venues, notes, strict=True)
    ]
    st.markdown("\n".join(lines) or f":gray[{empty}]")

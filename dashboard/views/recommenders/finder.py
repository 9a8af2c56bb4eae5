"""Lists to order: for a guest, for a group, or like a venue, within filters."""

from typing import Any

import streamlit as st

from dashboard import session
from dashboard.views.recommenders.guest import guest_names, pick_guest
from dashboard.views.recommenders.picks import live_list, show_picks, venue_name
from dashboard.widgets.elements import panel, pick_venue
from dashboard.widgets.league import price_signs
from engine.analysis.analysis import Analysis
from engine.insights.recommenders.comparison import TITLES, default_list_model
from engine.insights.restaurants.venues import venue_labels
from engine.recommenders.serving.wishes import wish_choices

STRATEGIES = {"average": "Happiest on average", "least_misery": "Nobody unhappy"}
NONE_LEFT = "No venue passes these filters."


def render() -> None:
    controls, results = st.columns([2, 3])
    finders = {"A guest": _for_guest, "A group": _for_group, "Like a restaurant": _like_venue}
    with controls.container(border=True):
        kind = st.segmented_control(
            "For", list(finders), default="A guest", required=True, key="for", bind="query-params"
        )
        subject = st.container()
        wishes = _wishes()
    with subject:
        finders[kind](results, wishes)


def _wishes() -> dict[str, Any]:
    """Only the filters that the data can answer are offered."""
    choices, wishes = session.ask(wish_choices), dict[str, Any]()
    bound: dict[str, Any] = {"bind": "query-params", "placeholder": "Any"}
    if choices["cuisine"]:
        wishes["cuisine"] = st.multiselect("Cuisine", choices["cuisine"], key="wish_cuisine", **bound)
    if choices["price"]:
        levels = {price_signs(level): level for level in choices["price"]}
        wishes["price"] = [levels[signs] for signs in st.multiselect("Price", list(levels), key="wish_price", **bound)]
    if choices["dish"]:
        hint = "Named in its reviews, and not faulted on balance."
        wishes["dish"] = st.selectbox("Dish", choices["dish"], index=None, key="wish_dish", help=hint, **bound)
    labels = session.ask(venue_labels)
    if placed := {label: venue for venue, label in labels[labels.index.isin(choices["near"])].items()}:
        near = st.selectbox("Near", list(placed), index=None, key="wish_near", **bound)
        if near:
            km = st.slider("Within", 0.5, 20.0, 3.0, 0.5, format="%.1f km", key="wish_km", bind="query-params")
            wishes |= {"near": placed[near], "within_km": km}
    return {name: wish for name, wish in wishes.items() if wish}


def _for_guest(results: Any, wishes: dict[str, Any]) -> None:
    user_id, name = pick_guest()
    hint = "Higher gives up some fit for venues that are less like each other."
    variety = st.slider("Variety", 0.0, 1.0, 0.0, 0.1, key="variety", bind="query-params", help=hint)
    model = session.ask(default_list_model)
    caption = f"By {TITLES[model]}. Stars are the forecast for this guest."
    with results, panel(f"{name} might try these", caption):
        show_picks(live_list(user_id, None, variety=variety, **wishes), user_id, model)


def _for_group(results: Any, wishes: dict[str, Any]) -> None:
    names = guest_names()
    members = st.multiselect(
        "Guests", list(names), list(names)[:3], key="party", bind="query-params", max_selections=20
    )
    strategy = st.radio(
        "Aim", list(STRATEGIES), format_func=STRATEGIES.__getitem__, horizontal=True, key="aim", bind="query-params"
    )
    picks = session.current().recommend_group([names[name] for name in members], strategy=strategy, **wishes)
    has_stars = session.current().serving.forecaster is not None
    notes = [
        f"{pick.average:.1f} ★ on average, at least {pick.lowest:.1f}" if has_stars else ""
        for pick in picks.itertuples()
    ]
    with results, panel("Where the group might go", "The members' own lists, pooled and ordered for them all"):
        _numbered(picks["venue_id"].tolist(), notes, NONE_LEFT if members else "Choose the guests.")


def _like_venue(results: Any, wishes: dict[str, Any]) -> None:
    venue_id = str(pick_venue())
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

"""Lists to order: for a guest, for a group, or like a venue, within filters."""

from typing import Any

import streamlit as st

from dashboard import session
from dashboard.views.recommenders.picks import live_list, show_picks, venue_name
from dashboard.widgets import controls
from dashboard.widgets.elements import panel
from dashboard.widgets.lists import pick_wishes
from dashboard.widgets.pickers import guest_names, pick_guest, pick_venue
from dashboard.wording import stars
from engine.analysis.analysis import Analysis
from engine.insights.recommenders.comparison import TITLES, default_list_model

KINDS = {"guest": "A guest", "group": "A group", "restaurant": "Like a restaurant"}
STRATEGIES = {"average": "Happiest on average", "least_misery": "Nobody unhappy"}
NONE_LEFT = "No venue passes these filters."


def render() -> None:
    asking, results = st.columns([2, 3])
    finders = {"guest": _for_guest, "group": _for_group, "restaurant": _like_venue}
    with asking.container(border=True):
        kind = controls.segments("For", "for", KINDS)
        subject = st.container()
        wishes = pick_wishes()
    with subject:
        finders[kind](results, wishes)


def _for_guest(results: Any, wishes: dict[str, Any]) -> None:
    user_id, name = pick_guest()
    hint = "Higher gives up some fit for venues that are less like each other."
    variety = controls.slider("Variety", "variety", 0.0, 1.0, default=0.0, step=0.1, help=hint)
    model = session.ask(default_list_model)
    caption = f"By {TITLES[model]}. Stars are the forecast for this guest."
    with results, panel(f"{name} might try these", caption):
        show_picks(live_list(user_id, None, variety=variety, **wishes), user_id, model, wished=True)
        if variety:
            st.caption("“Why?” gives a pick's place before the variety was put in.")


def _for_group(results: Any, wishes: dict[str, Any]) -> None:
    names = guest_names()
    members = controls.choose_several("Guests", "party", list(names), default=list(names)[:3], max_selections=20)
    strategy = controls.choose("Aim", "aim", STRATEGIES, widget=st.radio, horizontal=True)
    picks = session.current().recommend_group([names[name] for name in members], strategy=strategy, **wishes)
    has_stars = session.current().serving.forecaster is not None
    notes = [_group_note(pick) if has_stars else "" for pick in picks.itertuples()]
    caption = "The members' own lists, pooled and ordered for them all. Stars that one of them gave count as given"
    none_left = NONE_LEFT if strategy == "average" else "No venue passes these filters and leaves nobody unhappy."
    with results, panel("Where the group might go", caption):
        _numbered(picks["venue_id"].tolist(), notes, none_left if members else "Choose the guests.")


def _group_note(pick: Any) -> str:
    note = f"{pick.average:.1f} ★ on average, at least {pick.lowest:.1f}"
    if pick.been == 1:
        return f"{note}; one has been, and gave {stars(pick.lowest_given)}"
    return f"{note}; {pick.been} have been, and gave at least {stars(pick.lowest_given)}" if pick.been else note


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

"""One guest: their history, and their lists from several models."""

import streamlit as st

from dashboard import session
from dashboard.views.recommenders.picks import live_list, show_picks
from dashboard.widgets import controls
from dashboard.widgets.elements import panel, table
from dashboard.widgets.lists import pick_tested
from dashboard.widgets.pickers import guest_names, pick_guest
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted
from engine.insights.recommenders import comparison as insights
from engine.insights.restaurants.venues import venue_labels
from engine.recommenders.registry import FALLBACK

MAX_MODELS = 4
QUOTES = 3


def render() -> None:
    left, middle, right = st.columns([1, 2, 1.2])
    with right:
        tested = session.current().has("tested_lists") and pick_tested(default=_has_tested_lists())
    with left:
        user_id, name = pick_guest(tested=tested)
    with middle:
        models = _pick_models(tested=tested)
    lists = {
        model: session.ask(insights.tested_list, str(user_id), model) if tested else live_list(user_id, model)
        for model in models
    }
    for column, (model, picks) in zip(st.columns(max(len(lists), 1)), lists.items(), strict=False):
        others = {venue for other, found in lists.items() if other != model for venue in found["venue_id"]}
        title = insights.TITLES[model] + (f": {counted(picks['hit'].sum(), 'hit')}" if tested else "")
        with column, panel(title, help=insights.SUMMARIES[model]):
            show_picks(picks, user_id, model, shared=others, tested=tested)
    st.caption(
        "**Bold**: also on another of these lists. Under each pick: its closest link to a venue that the guest liked."
        + ("" if tested else " Stars are the forecast for this guest.")
    )
    if user_id is not None:
        _history(user_id, name, tested=tested)


def _has_tested_lists() -> bool:
    """Another tab may have chosen a guest who has none."""
    known = guest_names(tested=True)
    return all(name in known or name in known.values() for name in controls.asked("guest"))


def _pick_models(*, tested: bool) -> list[str]:
    fitted = session.ask(insights.compared_models if tested else insights.fitted_models)
    usual = (session.ask(insights.default_list_model), "hybrid", FALLBACK)
    return controls.choose_several(
        "Models",
        "models",
        {name: insights.TITLES[name] for name in fitted},
        default=dict.fromkeys(name for name in usual if name in fitted),
        max_selections=MAX_MODELS,
        placeholder="Choose up to four",
    )


def _history(user_id: str, name: str, *, tested: bool) -> None:
    history = session.ask(insights.guest_history, user_id)
    history["venue"] = history["venue_id"].map(session.ask(venue_labels))
    columns = {
        "venue": "Restaurant",
        "cuisine": "Cuisine",
        "rating": st.column_config.NumberColumn("Stars", format="%.1f ★"),
        "date": st.column_config.DateColumn("Date", format="MMM YYYY"),
    }
    if tested:
        columns["held_out"] = st.column_config.CheckboxColumn(
            "Hidden", help="The tested models did not see this visit."
        )
    left, right = st.columns([3, 2])
    with left, panel(f"Where {name} has been", counted(len(history), "review")):
        table(history, {key: label for key, label in columns.items() if history[key].notna().any()}, name="history")
    with right, panel("In their words", "Their latest reviews"):
        quotes(history[["row"]].head(QUOTES))

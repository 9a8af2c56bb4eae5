"""One guest: their history, and their lists from several models."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.elements import panel, table
from dashboard.quotes import quotes
from dashboard.wording import counted, plain
from engine.analysis.analysis import Analysis
from engine.insights.recommenders import (
    SUMMARIES,
    TITLES,
    default_list_model,
    fitted_models,
    frequent_guests,
    guest_history,
)
from engine.insights.venues import venue_labels
from engine.personality.pseudonyms import pseudonym
from engine.recommenders.registry import FALLBACK

NEWCOMER = "A newcomer"
MAX_MODELS = 4
QUOTES = 3


def pick_guest() -> tuple[str | None, str]:
    """The id and the pseudonym of the chosen guest, kept in the URL. A newcomer has no id."""
    guests = session.ask(frequent_guests)
    names = {pseudonym(user_id): user_id for user_id in guests["user_id"]}
    reviews = dict(zip(guests["user_id"], guests["reviews"], strict=True))
    name = st.selectbox(
        "Guest",
        [*names, NEWCOMER],
        key="guest",
        bind="query-params",
        help=f"The {counted(len(reviews), 'guest')} with most reviews, under made-up names.",
    )
    return names.get(name), name


def render() -> None:
    left, right = st.columns([1, 2])
    with left:
        user_id, name = pick_guest()
    with right:
        models = _pick_models()
    lists = {model: session.ask(_list_for, user_id, model) for model in models}
    for column, (model, picks) in zip(st.columns(max(len(lists), 1)), lists.items(), strict=False):
        others = {venue for other, found in lists.items() if other != model for venue in found["venue_id"]}
        with column, panel(TITLES[model], SUMMARIES[model]):
            _show_list(picks, others, marks_fallback=model != FALLBACK)
    if len(lists) > 1:
        st.caption("**Bold**: also on another of these lists. Stars are the hybrid's forecast for this guest.")
    if user_id is not None:
        _history(user_id, name)


def _pick_models() -> list[str]:
    fitted = session.ask(fitted_models)
    usual = dict.fromkeys(name for name in (session.ask(default_list_model), "hybrid", FALLBACK) if name in fitted)
    return st.multiselect(
        "Models",
        fitted,
        default=list(usual),
        format_func=TITLES.__getitem__,
        max_selections=MAX_MODELS,
        key="models",
        bind="query-params",
        placeholder="Choose up to four",
    )


def _list_for(analysis: Analysis, user_id: str | None, model: str) -> pd.DataFrame:
    picks = analysis.recommend([user_id or ""], model=model)
    return picks.assign(stars=analysis.predict(picks) if "hybrid" in fitted_models(analysis) else None)


def _show_list(picks: pd.DataFrame, others: set[str], *, marks_fallback: bool) -> None:
    if picks.empty:
        st.caption("This guest has reviewed every venue.")
        return
    labels, lines = session.ask(venue_labels), []
    for pick in picks.itertuples():
        name = plain(labels.get(pick.venue_id, pick.venue_id))
        line = f"**{name}**" if pick.venue_id in others else name
        line += "" if pd.isna(pick.stars) else f" :gray[{pick.stars:.1f}&nbsp;★]"
        lines.append(f"{pick.rank}. {line}" + (" :gray-badge[popular]" if pick.fallback and marks_fallback else ""))
    st.markdown("\n".join(lines))
    if marks_fallback and picks["fallback"].any():
        st.caption("Where the model knows too little about the guest, popular venues fill the list.")


def _history(user_id: str, name: str) -> None:
    history = session.ask(guest_history, user_id)
    history["venue"] = history["venue_id"].map(session.ask(venue_labels))
    columns = {
        "venue": "Restaurant",
        "cuisine": "Cuisine",
        "rating": st.column_config.NumberColumn("Stars", format="%.1f ★"),
        "date": st.column_config.DateColumn("Date", format="MMM YYYY"),
    }
    left, right = st.columns(2)
    with left, panel(f"Where {name} has been", counted(len(history), "review")):
        table(history, {key: label for key, label in columns.items() if history[key].notna().any()}, name="history")
    with right, panel("In their words", "Their latest reviews"):
        quotes(history[["row"]].head(QUOTES))

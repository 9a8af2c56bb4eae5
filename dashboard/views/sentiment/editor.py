"""Changing, hiding and adding themes, and undoing the corrections made on quotes."""

from typing import Any

import streamlit as st

from dashboard import session, state
from dashboard.widgets import controls, corrections
from dashboard.widgets.elements import confirm, panel
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from engine.errors import UserError
from engine.insights.sentiment.points import corrections_made
from engine.insights.sentiment.themes import theme_quotes, theme_summary
from engine.reader.points import POINTS
from engine.sentiment.themes import SHIPPED, Theme, theme_edit, themes_with

NEW = "+"  # in the list of themes, one that is not saved yet
CORRECTIONS = 6  # on a page
_OLDER_LISTS = {"words": "Words that always count", "subjects": "Words that count only with an opinion"}
_ASKING = 'As on the page Reviews: `parking OR valet`, with `"exact phrases"` in quotes and `-minus` to leave out.'
_LISTING = "Separate entries with commas. Choices go in braces: `park{ing|ed}` stands for “parking” and “parked”."
_IGNORING = f"Each undoes a complaint or praise of this theme that rests on it, but never an incident. {_LISTING}"


def render() -> None:
    themes = themes_with(session.current().edits.get("theme"))
    labels = {key: theme.label for key, theme in themes.items()} | {NEW: "Add a new theme…"}
    key = controls.choose("Theme", "editing", labels, width=420)
    key = "" if key == NEW else key
    form, found = st.columns([3, 2])
    with form:
        _form(key, themes.get(key, Theme(label="")))
        _corrections()
    with found:
        _found(key)


def _form(key: str, theme: Theme) -> None:
    edits = session.current().edits
    caption = "A review gets the theme if it answers the question."
    if points := [point.label for point in POINTS.values() if point.theme == key]:
        caption = (
            f"It holds the points {', '.join(f'“{label}”' for label in points)}, and whatever answers your question."
        )
    with panel(plain(theme.label) or "A new theme", caption):
        with st.form(f"theme {key} {hash(theme)}", border=False):
            typed: dict[str, Any] = {"label": st.text_input("Name", theme.label, max_chars=40)}
            question = st.text_area("Question", theme.question, placeholder="parking", help=_ASKING)
            typed |= {"question": question.strip(), "exact": st.checkbox("Exact words only", theme.exact)}
            lists = {name: title for name, title in _OLDER_LISTS.items() if getattr(theme, name)}
            for name, title in (lists | ({"ignored": "Phrases to ignore"} if points or lists else {})).items():
                listed = ", ".join(getattr(theme, name).splitlines())
                entered = st.text_area(
                    title, listed, help=_IGNORING if name == "ignored" else _LISTING, height="content"
                )
                if entered != listed:
                    typed[name] = entered
            typed["hidden"] = st.checkbox("Hide this theme. Its incidents stay in the inbox", theme.hidden)
            if st.form_submit_button("Save the theme", type="primary"):
                try:
                    key, change = theme_edit(key or None, theme.model_copy(update=typed), edits.get("theme"))
                except UserError as error:
                    st.error(plain(error))
                else:
                    edits.set("theme", key, change)
                    state.change(editing=key)
                    session.rerun_analysis()
                    st.rerun()
        if edits.get("theme").get(key):
            label = "Undo my changes" if key in SHIPPED else "Delete this theme"
            confirm(label, "Discard what you typed?", lambda: _discard(key), key=key, answer="Yes, discard it")


def _discard(key: str) -> None:
    session.current().edits.remove("theme", key)
    state.change(editing=key if key in SHIPPED else NEW)
    session.rerun_analysis()


def _found(key: str) -> None:
    summary = session.ask(theme_summary, occasions=True)
    reviews = summary["reviews"][summary["theme"] == key].sum()
    caption = "The analysis is running; this follows when it is done." if session.current().running else ""
    with panel(f"Found in {counted(reviews, 'review')}" if key else "Save it to see what it finds", caption):
        if reviews:
            quotes(session.ask(theme_quotes, key, limit=6), key="found")


def _corrections() -> None:
    made = session.ask(corrections_made)
    title = counted(len(made), "corrected point") if made else "No point has been corrected"
    with panel(title, "To correct one, choose “Wrong?” beside its quote. A correction outlasts updates and refits."):
        listing = st.container()
        skip = controls.page_start(len(made), CORRECTIONS, "corrections")
        with listing:
            for correction in made[skip : skip + CORRECTIONS]:
                with st.container(gap=None):
                    corrections.undo_line(correction, "listed")
                    st.caption(plain(" … ".join(f"“{words}”" for _, words in correction.quotes)))

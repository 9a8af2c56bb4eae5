"""Changing, hiding and adding themes."""

from typing import Any

import streamlit as st

from dashboard import session, state
from dashboard.guard import action
from dashboard.widgets import controls
from dashboard.widgets.elements import panel
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from engine.errors import UserError
from engine.insights.sentiment.themes import theme_quotes, theme_summary
from engine.sentiment.themes import Theme, shipped_themes, theme_edit, themes_with

NEW = "+"  # in the list of themes, one that is not saved yet
_LISTS = {
    "words": ("Words that always count", "parking, car park, valet"),
    "subjects": ("Words that count only with an opinion", "garage, lot"),
    "ignored": ("Phrases to ignore", "a lot"),
}
_HELP = (
    "Separate entries with commas. Choices go in braces: `park{ing|ed}` stands for “parking” and “parked”. "
    "The longest phrase wins across all themes, so “wait staff” is service and not a wait."
)


def render() -> None:
    themes = themes_with(session.current().edits.get("theme"))
    labels = {key: theme.label for key, theme in themes.items()} | {NEW: "Add a new theme…"}
    key = controls.choose("Theme", "editing", labels, width=420)
    key = "" if key == NEW else key
    form, found = st.columns([3, 2])
    with form:
        _form(key, themes.get(key, Theme(label="")))
    with found:
        _found(key)


def _form(key: str, theme: Theme) -> None:
    edits = session.current().edits
    with panel(plain(theme.label) or "A new theme", "A clause gets the theme if it holds one of these.", help=_HELP):
        with st.form(f"theme {key} {hash(theme)}", border=False):
            typed: dict[str, Any] = {"label": st.text_input("Name", theme.label, max_chars=40)}
            added = st.text_input("Add words that always count", placeholder="Separated by commas") if key else ""
            for name, (title, example) in _LISTS.items():
                listed = ", ".join(getattr(theme, name).splitlines())
                entered = st.text_area(title, listed, placeholder=example, height="content")
                if entered != listed:
                    typed[name] = entered
            if added.strip():
                typed["words"] = f"{typed.get('words', theme.words).strip()}\n{added}"
            typed["hidden"] = st.checkbox("Hide this theme everywhere", theme.hidden)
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
            with st.popover("Undo my changes" if key in shipped_themes() else "Delete this theme", type="tertiary"):
                st.button("Yes, discard what I typed", on_click=action(_discard), args=(key,))


def _discard(key: str) -> None:
    session.current().edits.remove("theme", key)
    state.change(editing=key if key in shipped_themes() else NEW)
    session.rerun_analysis()


def _found(key: str) -> None:
    summary = session.ask(theme_summary)
    reviews = summary["reviews"][summary["theme"] == key].sum()
    caption = "The analysis is running; this follows when it is done." if session.current().running else ""
    with panel(f"Found in {counted(reviews, 'review')}" if key else "Save it to see what it finds", caption):
        if reviews:
            quotes(session.ask(theme_quotes, key, limit=6))

"""Saving a question as a theme."""

import streamlit as st

from dashboard import session
from dashboard.widgets import controls
from dashboard.wording import plain
from engine.errors import UserError
from engine.sentiment.themes import Theme, theme_edit, themes_with


def offer(question: str, *, exact: bool) -> None:
    edits = session.current().edits
    for key, theme in themes_with(edits.get("theme")).items():
        if (theme.question, theme.exact) == (question, exact) and not theme.hidden:
            icon = ":material/bookmark_check:"
            controls.link("sentiment", f"Tracked as “{plain(theme.label)}”", icon=icon, tab="edit", editing=key)
            return
    with st.popover("Track as a theme", icon=":material/bookmark_add:"), st.form(f"track {question}", border=False):
        st.caption("A theme is counted beside the others, and follows the reviews that you add.")
        name = st.text_input("Name", (question[0].upper() + question[1:]).replace('"', "")[:40], max_chars=40)
        if st.form_submit_button("Save the theme", type="primary"):
            try:
                edits.set(
                    "theme", *theme_edit(None, Theme(label=name, question=question, exact=exact), edits.get("theme"))
                )
            except UserError as error:
                st.error(plain(error))
            else:
                session.rerun_analysis()
                st.rerun()

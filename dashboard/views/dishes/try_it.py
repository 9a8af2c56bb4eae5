"""A box to see which dishes are found in any text."""

import streamlit as st

from dashboard import session
from dashboard.widgets.elements import panel, table
from dashboard.widgets.quotes import marked_text
from dashboard.wording import counted
from engine.insights.dishes.names import try_text

EXAMPLE = "Great spicy tuna roll but soggy fries. Still, it beats Burger King, and there is a wrap-around patio."


def render() -> None:
    with st.form("try", border=False):
        text = st.text_area("Type or paste a review, in any language", EXAMPLE, max_chars=5000)
        st.form_submit_button("Find the dishes", type="primary")
    with st.spinner("Reading. The first time takes a few seconds."):
        found = session.ask(try_text, text)
    title = f"{counted(len(found), 'dish', 'dishes')} found" if len(found) else "No dish found"
    with panel(title, "Green: praised, orange: faulted, grey: no opinion"):
        marked_text(text, found)
        if len(found):
            opinion = st.column_config.NumberColumn("Opinion", format="%+.1f", help="From -5 to 5, by its own clause.")
            columns = {"dish": "Counted as", "family": "Grouped under", "kind": "Food or drink", "sentiment": opinion}
            table(found, columns, name="Dishes found")

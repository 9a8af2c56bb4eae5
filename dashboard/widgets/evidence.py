"""From a number or a mark to the reviews behind it, in one click."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import session
from dashboard.guard import action, guarded
from dashboard.widgets import controls
from dashboard.widgets.elements import chart
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from engine.insights.reviews import search as reviews
from engine.insights.reviews.search import Search

_ASKED, _CLICKS = "evidence", "evidence_clicks"


class Evidence(NamedTuple):
    title: str  # plain text
    search: Search


def clickable(figure: go.Figure, alt: str, *behind: Sequence[Evidence]) -> None:
    """Show a figure whose point i opens the i-th evidence: of one list for all traces, or of its own trace's list."""
    # A new key after each click clears the selection, so that the same point can be clicked again.
    key = f"{alt} {st.session_state.get(_CLICKS, 0)}"

    def open_clicked() -> None:
        for point in st.session_state[key].selection.points[:1]:
            st.session_state[_CLICKS] = st.session_state.get(_CLICKS, 0) + 1
            _ask(behind[point["curve_number"] if len(behind) > 1 else 0][point["point_index"]])

    chart(figure, alt, key=key, on_select=action(open_clicked), selection_mode="points")


def button(label: str, evidence: Evidence, *, icon: str | None = ":material/format_quote:") -> None:
    st.button(
        f":violet[{label}]",
        key=f"{label} {evidence}",
        type="tertiary",
        icon=icon,
        on_click=action(_ask),
        args=(evidence,),
    )


def chip(label: str, evidence: Evidence) -> None:
    """A small rounded button, labelled in Markdown."""
    st.button(label, key=f"chip {label} {evidence}", on_click=action(_ask), args=(evidence,))


def show_asked() -> None:
    """Open the drawer, if a click asked for it. The entry script calls this after the page."""
    if asked := st.session_state.pop(_ASKED, None):
        st.dialog(plain(asked.title), width="medium", position="right")(guarded(_drawer))(asked.search)


def found_summary(search: Search) -> str:
    found, rating = session.ask(reviews.count_found, search)
    return f"**{counted(found, 'review')}**" + (f", averaging {rating:.2f} stars" if pd.notna(rating) else "")


def pages_of(search: Search, *, order: str = "Newest", size: int = 10, in_url: bool = False) -> None:
    """The matching reviews, whole, a page at a time."""
    found, _ = session.ask(reviews.count_found, search)
    listing = st.container()
    if in_url or found <= size:
        skip = controls.page_start(found, size)
    else:
        skip = (st.pagination(math.ceil(found / size), key=f"page {search} {order}") - 1) * size
    with listing:
        quotes(session.ask(reviews.find, search, order=order, limit=size, skip=skip), whole=True, key=f"found {in_url}")


def _ask(evidence: Evidence) -> None:
    st.session_state[_ASKED] = evidence


def _drawer(search: Search) -> None:
    st.markdown(found_summary(search) + (f", {search.scope.period}" if search.scope.period else ""))
    pages_of(search)

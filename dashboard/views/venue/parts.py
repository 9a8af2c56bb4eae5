"""What the page's sections share."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import session
from dashboard.widgets import evidence
from dashboard.widgets.evidence import Evidence
from dashboard.widgets.quotes import quotes
from dashboard.wording import plain
from dashboard.wording.quote_markup import SENTENCE
from engine.insights.problems.particulars import particulars
from engine.insights.problems.shares import PointShare

Chip = tuple[str, int, Evidence]  # a name, and its number of reviews


def section(title: str, caption: str = "", *, help: str | None = None) -> None:
    with st.container(gap=None):
        st.header(title, anchor=False, help=help)
        if caption:
            st.caption(caption)


def sentences(marks: pd.DataFrame, key: str | None = None) -> None:
    if len(marks):
        quotes(marks, length=SENTENCE, key=key, with_venue=False)


def toned(text: str, good: int) -> str:
    """Markdown: in colour if it is good news (1) or bad (-1)."""
    return f":{'green' if good > 0 else 'orange'}[**{text}**]" if good and text else text


def behind(found: PointShare) -> Evidence:
    return Evidence(found.label, found.evidence)


def line() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", gap="xsmall")


def cards(n: int) -> DeltaGenerator:
    return st.grid(n, min_column_width=260)


def card() -> DeltaGenerator:
    return st.container(border=True, height="stretch", gap="xsmall")


def chips(label: str, named: Sequence[Chip]) -> None:
    with line():
        st.caption(f"{label}:", width="content")
        _buttons(named)


def particulars_of(found: PointShare) -> None:
    """A button to all its reviews, and one to those of each dish or thing that it is about."""
    evidence.button(f"Read the {found.reviews:,}", behind(found))
    _buttons(
        [
            (name, len(rows), Evidence(f"{found.label}: {name}", replace(found.evidence, rows=rows)))
            for name, rows in session.ask(particulars, found, 3)
        ]
    )


def _buttons(named: Sequence[Chip]) -> None:
    for name, reviews, opens in named:
        evidence.chip(f"{plain(name)} :gray[{reviews:,}]", opens)

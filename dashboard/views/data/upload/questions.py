"""What the reader asks before it goes on, and the decisions of its own that can be overruled."""

from typing import Any

import streamlit as st

from dashboard.guard import action
from dashboard.views.data.upload.choices import NO_VENUE_CHOICES, overrule, stored
from dashboard.widgets.elements import panel
from dashboard.wording import plain
from engine.ingest.files.decoding import ENCODINGS
from engine.ingest.questions import Question
from engine.ingest.report import Report
from engine.ingest.roles import memory
from engine.ingest.staging import Staged

_SCALES: list[float | None] = [None, 1, 2, 3, 4, 5, 6, 7, 10, 20, 50, 100]


def ask(staged: Staged, question: Question) -> None:
    with panel(plain(question.title), plain(question.reason)), st.container(horizontal=True):
        for label, changes in question.answers.items():
            _button(staged, plain(label), **changes)


def _answer(staged: Staged, changes: dict[str, Any]) -> None:
    """A column's role is remembered for its header, like any other correction. The rest holds for this import."""
    for signature, correction in changes.get("corrections", {}).items():
        for role, column in correction["columns"].items():
            memory.correct_role(signature, role, column)
    overrule(staged, **NO_VENUE_CHOICES, **{name: value for name, value in changes.items() if name != "corrections"})


def offer_corrections(staged: Staged, report: Report, *, encoding: bool = False) -> None:
    """The reader's decisions. Each appears only where it matters; `encoding` if that may be at fault."""
    chosen = staged.choices.reading
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if report.export_date:
            st.date_input(
                "Exported on",
                report.export_date,
                min_value="2000-01-01",
                format="YYYY-MM-DD",
                width=200,
                help="Dates such as “3 weeks ago” count from this day.",
                **stored(staged, "export_date", about=hash(staged.fingerprint)),
            )
        if chosen.rating_scale or any(layout.rating_scale for layout in report.layouts):
            st.selectbox(
                "Ratings are out of",
                _SCALES,
                index=_SCALES.index(chosen.rating_scale),
                format_func=lambda scale: str(scale) if scale else "What the values suggest",
                width=240,
                **stored(staged, "rating_scale"),
            )
        if encoding or chosen.encoding or any(layout.encodings for layout in report.layouts):
            encodings = [None, *ENCODINGS]
            st.selectbox(
                "Encoding",
                encodings,
                index=encodings.index(chosen.encoding),
                format_func=lambda name: ENCODINGS[name] if name else "What the letters suggest",
                width=280,
                help="Choose another if letters come out wrong.",
                **stored(staged, "encoding", **NO_VENUE_CHOICES),
            )
        chains = any(layout.chains for layout in report.layouts)
        if chosen.branch_column is not None:
            _button(staged, "Decide about branches again", branch_column=None)
        elif chains:
            _button(staged, "Count each name as one restaurant", branch_column="")
        if chosen.date_order:
            st.button(
                "Choose the order of day and month again", on_click=action(staged.choose), kwargs={"date_order": None}
            )


def _button(staged: Staged, label: str, **changes: Any) -> None:
    st.button(label, on_click=action(_answer), args=(staged, changes))

"""Reviews in the inbox, each with its labels and the means to mark it as handled."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.guard import action
from dashboard.widgets import corrections, evidence
from dashboard.widgets.elements import confirm
from dashboard.widgets.pickers import label_of
from dashboard.widgets.quotes import to_quote
from dashboard.wording import day, plain
from dashboard.wording.quote_markup import each_quote, marks_by_row, points_of
from engine.insights.inbox.marks import MOST_NOTE_CHARACTERS
from engine.insights.reviews.search import Search
from engine.reader.points import POINTS

_LENGTH = 260


def show(listed: pd.DataFrame, quotes_of: Callable[..., pd.DataFrame]) -> None:
    """`listed` is some rows of `incidents` or `unhappy`, and `quotes_of` gives their marks."""
    if listed.empty:
        return
    marks = session.ask(quotes_of, listed[["row"]])
    reviews = to_quote(listed)
    # An incident is named by its badge, which says how sure it is.
    quotes = each_quote(reviews, marks.drop(columns="point") if "sure" in listed else marks, _LENGTH)
    by_row = marks_by_row(marks)
    for entry in listed.to_dict("records"):
        points = points_of(by_row.get(entry["row"], []))
        with st.container(gap="xxsmall", key=f"entry-{entry['row']}"):
            if badges := _badges(entry, points):
                st.markdown(" ".join(badges))
            st.html(quotes[entry["row"]])
            if pd.notna(entry["handled_on"]):
                note = f": {plain(entry['note'])}" if pd.notna(entry["note"]) else ""
                st.caption(f":green[:material/check:] Handled on {day(entry['handled_on'])}{note}")
            _buttons(entry, points)


def _badges(entry: dict[Any, Any], points: list[str]) -> list[str]:
    badges = []
    if "sure" in entry:
        labels = [POINTS[point].label for point in points] or [entry["label"]]
        badges = [
            f":orange-badge[{each}]" if entry["sure"] else f":gray-badge[Possibly: {each.lower()}]" for each in labels
        ]
    if entry["new"]:
        badges.append(f":violet-badge[{'Edited' if entry['edited'] else 'New'}]")
    if entry["replied"]:
        badges.append(":gray-badge[Has a reply]")
    return badges


def _buttons(entry: dict[Any, Any], points: list[str]) -> None:
    row, marked = int(entry["row"]), pd.notna(entry["handled_on"])
    with st.container(horizontal=True, vertical_alignment="center"):
        evidence.button("Read it all", evidence.Evidence(label_of(entry["venue_id"]), Search(rows=(row,))), icon=None)
        if not session.can_edit():
            return
        if marked or not entry["handled"]:
            _mark(row, entry["note"] if pd.notna(entry["note"]) else "", marked=marked)
        if marked and pd.notna(entry["note"]):
            confirm(
                "Reopen",
                "Reopen it, and delete its note?",
                lambda: _reopen(row),
                key=f"reopen {row}",
                answer="Yes, reopen it",
            )
        elif marked:
            st.button("Reopen", key=f"reopen {row}", type="tertiary", on_click=action(_reopen), args=(row,))
        if points:
            corrections.offer(row, points, "inbox")


def _mark(row: int, note: str, *, marked: bool) -> None:
    key = f"handle {row}"
    label = "Mark as handled" if not marked else "Change the note" if note else "Add a note"
    box = st.popover(label, type="tertiary", key=key, on_change="rerun")
    if not box.open:
        return

    def save() -> None:
        typed = st.session_state[f"{key} note"]
        session.current().mark_handled(row, typed if typed or marked else None)
        st.session_state[key] = False
        if not marked:
            st.toast("Moved to “Handled”, where it can be reopened.", icon=":material/check:")

    with box, st.form(f"{key} form", border=False, width=340):
        st.text_area("What was done (optional)", note, height=80, max_chars=MOST_NOTE_CHARACTERS, key=f"{key} note")
        st.form_submit_button("Save" if marked else "Mark as handled", type="primary", on_click=action(save))


def _reopen(row: int) -> None:
    session.current().reopen(row)
    st.toast("Moved back to “To do”.", icon=":material/undo:")

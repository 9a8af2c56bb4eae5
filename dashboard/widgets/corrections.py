"""Correcting a point on its quote, and undoing that."""

from collections.abc import Sequence

import streamlit as st

from dashboard import session
from dashboard.guard import action
from engine.reader.points import POINTS
from engine.sentiment.point_corrections import KIND, Correction, corrections, new_correction


def offer(row: int, points: Sequence[str], key: str) -> None:
    """A button beside a quote, which opens the choices for each of the points that it is counted for."""
    key = f"correct {key} {row}"
    box = st.popover("Wrong?", type="tertiary", key=key, on_change="rerun")
    if not box.open:
        return
    made = {each.point: each for each in corrections(session.current()) if each.row == row}

    def correct(point: str, chooser: str | None = None) -> None:
        analysis = session.current()
        correction = new_correction(analysis, row, point, st.session_state[chooser] if chooser else None)
        analysis.edits.set(KIND, correction.key, correction._asdict())
        st.session_state[key] = False
        session.rerun_analysis()
        st.toast(f"{described(correction)}. To undo it, see “Themes and sentiment”, “Edit”.", icon=":material/check:")

    with box:
        for point in points:
            own, chooser = f"{key} {point}", f"{key} {point} instead"
            st.markdown(f"Counted as **{POINTS[point].label}**")
            st.button("The review does not say that", key=own, on_click=action(correct), args=(point,))
            st.selectbox(
                "It says something else",
                [other for other in POINTS if other != point],
                index=None,
                format_func=lambda other: POINTS[other].label,
                placeholder="Choose the point",
                key=chooser,
                on_change=action(correct),
                args=(point, chooser),
                width=280,
            )
        for correction in made.values():
            undo_line(correction, key)


def undo_line(correction: Correction, key: str) -> None:
    def undo() -> None:
        session.current().edits.remove(KIND, correction.key)
        session.rerun_analysis()

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(described(correction), width="stretch")
        st.button("Undo", key=f"undo {key} {correction.key}", type="tertiary", on_click=action(undo))


def described(correction: Correction) -> str:
    wrong = f"“{POINTS[correction.point].label}”"
    return f"“{POINTS[correction.instead].label}”, not {wrong}" if correction.instead else f"Not {wrong}"

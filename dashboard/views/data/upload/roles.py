"""Each role with its column and samples. A correction is remembered for every file with the same header."""

from functools import partial

import streamlit as st

from dashboard.guard import action
from dashboard.views.data.upload.choices import NO_VENUE_CHOICES
from dashboard.widgets.elements import confirm, panel
from dashboard.wording import plain
from dashboard.wording.reading import layout_title
from engine.ingest.report import LayoutReport
from engine.ingest.roles import memory
from engine.ingest.roles.catalogue import ROLES, VENUE_ROLES
from engine.ingest.roles.plan import Plan
from engine.ingest.staging import Staged

_KINDS = {"reviews": "Reviews", "venues": "Restaurants", "ignored": "Neither"}
_ALWAYS_SHOWN = {
    "reviews": ("rating", "text", "date", "venue_name", "user_name"),
    "venues": ("venue_name", "cuisine", "price", "city"),
}
_NO_COLUMN = ""
_SAMPLE_CHARACTERS = 130


def render(staged: Staged, plans: list[Plan]) -> None:
    corrected = memory.recall()
    for number, plan in enumerate(plans):
        layout = plan.report()
        with panel(plain(layout_title(layout)), "Corrections are remembered for the next file with these columns."):
            with st.container(horizontal=True, vertical_alignment="center"):
                key = f"kind {number} {layout.signature} {layout.kind}"
                st.segmented_control(
                    "This table holds",
                    [*_KINDS],
                    default=layout.kind,
                    required=True,
                    format_func=_KINDS.__getitem__,
                    label_visibility="collapsed",
                    key=key,
                    on_change=action(_correct_kind),
                    args=(staged, layout, key),
                )
                everything = layout.kind != "ignored" and st.toggle("Show every role", key=f"every role {number}")
                if layout.signature in corrected:
                    confirm(
                        "Forget my corrections",
                        "Forget how you said that files with these columns are read?",
                        partial(_forget, staged, layout),
                        key=f"corrections {number}",
                        answer="Yes, forget them",
                    )
            if layout.kind != "ignored":
                _show_roles(staged, layout, number, everything=everything)


def _show_roles(staged: Staged, layout: LayoutReport, number: int, *, everything: bool) -> None:
    columns = {column.name: column for column in layout.columns}
    options = [_NO_COLUMN, *columns]
    with st.container(gap="xsmall"):
        for role in VENUE_ROLES if layout.kind == "venues" else ROLES:
            name = layout.roles.get(role, _NO_COLUMN)
            if not (name or everything or role in _ALWAYS_SHOWN[layout.kind]):
                continue
            label, choice, samples = st.columns([2, 3, 7], vertical_alignment="center")
            label.markdown(ROLES[role].label)
            key = f"role {number} {role} {name} {layout.signature}"
            choice.selectbox(
                ROLES[role].label,
                options,
                index=options.index(name),
                format_func=lambda option: option or "(no column)",
                label_visibility="collapsed",
                key=key,
                on_change=action(_correct_role),
                args=(staged, layout, role, key),
            )
            if name:
                shown = " · ".join(columns[name].samples)
                samples.caption(plain(shown[:_SAMPLE_CHARACTERS] + "…" * (len(shown) > _SAMPLE_CHARACTERS)))
    unused = [column for column in layout.columns if not column.role and column.filled]
    if others := [column.name + f" (looks like a {column.resembles})" * bool(column.resembles) for column in unused]:
        st.caption(f"Kept as they are: {plain(', '.join(others))}")


def _correct_role(staged: Staged, layout: LayoutReport, role: str, key: str) -> None:
    memory.correct_role(layout.signature, role, st.session_state[key] or None)
    staged.choose(**NO_VENUE_CHOICES)


def _correct_kind(staged: Staged, layout: LayoutReport, key: str) -> None:
    memory.correct_kind(layout.signature, st.session_state[key])
    staged.choose(**NO_VENUE_CHOICES)


def _forget(staged: Staged, layout: LayoutReport) -> None:
    memory.forget(layout.signature)
    staged.choose(**NO_VENUE_CHOICES)

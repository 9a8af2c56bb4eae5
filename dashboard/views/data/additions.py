"""The Additions tab: what each export brought, the versions that it replaced, and undoing it."""

from functools import partial

import streamlit as st

from dashboard import session
from dashboard.views.data.waiting import is_busy
from dashboard.widgets.elements import confirm, table
from dashboard.wording import counted, day, plain
from dashboard.wording.additions import FIELD_NAMES, details, outcome, title
from engine.analysis import additions
from engine.analysis.analysis import Analysis
from engine.ingest.history.ledger import Addition


def render(analysis: Analysis) -> None:
    made, busy = analysis.additions, is_busy(analysis, "An addition can be undone")
    st.caption(
        "A later export updates the reviews that it repeats, and their earlier versions are kept. "
        "A review stays for as long as any of these has brought it."
    )
    exports = sum(addition.kind == "reviews" for addition in made)
    for addition in reversed(made):
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                at = addition.at.astimezone()
                first = " · the first import" if addition.number == 0 and addition.files else ""
                st.markdown(f"**{plain(title(addition))}**  \n:gray[{day(at)}, {at:%H:%M}{first}]", width="stretch")
                if not busy and (addition.kind != "reviews" or exports > 1):
                    deed = partial(_undo, analysis, addition)
                    confirm("Undo", _question(addition), deed, key=f"addition {addition.number}", answer="Yes, undo it")
            show_outcome(addition)
            if addition.fields and addition.kind == "reviews":
                _show_updates(analysis, addition)


def show_outcome(addition: Addition) -> None:
    st.markdown(plain(outcome(addition)))
    if said := details(addition):
        st.caption(plain(" ".join(said)))


def _show_updates(analysis: Analysis, addition: Addition) -> None:
    box = st.expander("What it changed", key=f"updates {addition.number}", on_change="rerun")
    if not box.open:
        return
    with box:
        found = session.ask_of(analysis, Analysis.updates, addition.number)
        found = found.assign(
            field=found["field"].map(FIELD_NAMES).str.capitalize(),
            date=[day(*known) or None for known in zip(found["date"], found["date_precision"], strict=True)],
        )
        columns = {
            "venue": "Restaurant",
            "date": "Review of",
            "field": "Changed",
            "before": st.column_config.TextColumn("Before", width=320),
            "after": st.column_config.TextColumn("After", width=320),
        }
        table(found, columns, name=f"Changes of addition {addition.number}", row_height=60)


def _question(addition: Addition) -> str:
    if addition.kind == "merge":
        return "The two restaurants become separate again."
    if addition.kind == "venues":
        return "The restaurants get back the names and facts that they had before this table."
    effects = (
        (addition.new, "will leave the analysis, but for any that a later export has too"),
        (addition.updated, "will go back to the version before"),
    )
    said = [f"{counted(count, 'review')} {effect}." for count, effect in effects if count]
    return " ".join([*said, "To redo it, add the file again."])


def _undo(analysis: Analysis, addition: Addition) -> None:
    additions.undo(analysis.root, addition.number)
    session.rerun_analysis()
    st.toast(f"Undone: {plain(title(addition))}", icon=":material/undo:")

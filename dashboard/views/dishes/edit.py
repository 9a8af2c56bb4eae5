"""Correcting the dishes: add, merge, reject, upload a menu, and undo."""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.widgets.elements import panel, table
from dashboard.widgets.encodings import ask_encoding
from dashboard.wording import counted, plain
from engine.errors import UserError
from engine.food import edits
from engine.food.menu import read_menu
from engine.ingest.questions import Question
from engine.insights.dishes.names import names

Edit = tuple[str, dict[str, Any]]


def render() -> None:
    st.caption("Edits are kept with this analysis, and applied to every review in the background.")
    known = session.ask(names)
    adding, merging, rejecting = st.columns(3)
    with adding, panel("Add a dish", "One that is missed, or cut short"):
        _add()
    with merging, panel("Merge names", "Two names for one dish"):
        _merge(known["dish"].tolist())
    with rejecting, panel("Reject names", "Words that are no dish here"):
        _reject(known["dish"].tolist())
    with panel("Upload a menu", "Text with a dish on each line, or a CSV or Excel table. Prices are ignored."):
        _menu()
    _made()
    if len(new := known[known["discovered"]]):
        caption = "These were found in your reviews; no list holds them. Reject any that is wrong."
        with panel(f"{counted(len(new), 'name')} learned from these reviews", caption):
            columns = {"dish": "Dish", "family": "Grouped under", "kind": "Food or drink", "reviews": "Reviews"}
            table(new, columns, name="Learned dishes")


def _add() -> None:
    with st.form("add", border=False, clear_on_submit=True):
        name = st.text_input("Name", max_chars=edits.LONGEST_NAME)
        family = st.text_input("Group it under", placeholder="Optional, such as burger", max_chars=edits.LONGEST_NAME)
        kind = st.segmented_control(
            "Food or drink", ["food", "drink"], format_func=str.title, label_visibility="collapsed"
        )
        if st.form_submit_button("Add"):
            _save(lambda: [edits.addition(name, kind=kind, family=family)])


def _merge(known: list[str]) -> None:
    with st.form("merge", border=False, clear_on_submit=True):
        merged = st.multiselect("Count these", known, select_all=False)
        into = st.selectbox("as", known, index=None, accept_new_options=True, placeholder="Choose or type a name")
        if st.form_submit_button("Merge"):
            made = session.current().edits.get(edits.KIND)
            _save(lambda: [edits.merger(name, into or "", made) for name in merged if name != into])


def _reject(known: list[str]) -> None:
    with st.form("reject", border=False, clear_on_submit=True):
        rejected = st.multiselect("Stop counting", known, select_all=False)
        if st.form_submit_button("Reject"):
            _save(lambda: map(edits.rejection, rejected))


def _menu() -> None:
    file = st.file_uploader(
        "Menu", type=["txt", "csv", "tsv", "xlsx", "xls", "ods"], label_visibility="collapsed", max_upload_size=5
    )
    if file is None:
        return
    try:
        menu = _read_menu(file.name, file.getvalue(), key=f"encoding of {file.file_id}")
    except UserError as error:
        st.error(plain(error))
        return
    if menu is None:
        return
    labels = {"add": "Add", "dish": "Dish", "kind": None}
    shown = st.data_editor(
        menu.assign(add=True), column_config=labels, disabled=["dish"], hide_index=True, alt="The menu"
    )
    chosen = shown[shown["add"]]
    if st.button(f"Add {counted(len(chosen), 'dish', 'dishes')}", type="primary", disabled=chosen.empty):
        kinds = (kind if pd.notna(kind) else None for kind in chosen["kind"])
        _save(
            lambda: [
                edits.addition(dish, kind=kind, menu=True) for dish, kind in zip(chosen["dish"], kinds, strict=True)
            ]
        )


def _read_menu(name: str, data: bytes, *, key: str) -> pd.DataFrame | None:
    """None while its encoding is being asked for."""
    try:
        return read_menu(name, data)
    except Question as question:
        encoding = ask_encoding(question, key=key)
    return read_menu(name, data, encoding) if encoding else None


def _made() -> None:
    store = session.current().edits
    if not (made := store.get(edits.KIND)):
        return
    rows = pd.DataFrame({"dish": list(made), "edit": list(map(edits.describe, made.values()))})[::-1]
    with panel(f"Your {counted(len(made), 'edit')}", "Select any to undo them."):
        options = {"on_select": "rerun", "selection_mode": "multi-row", "key": f"edits {list(made)}"}
        picked = table(rows, {"dish": "Name", "edit": "Edit"}, name="Dish edits", **options).selection.rows
        if st.button("Undo", disabled=not picked):
            for name in rows["dish"].iloc[picked]:
                store.remove(edits.KIND, name)
            _apply()


def _save(make: Callable[[], Iterable[Edit]]) -> None:
    try:
        made = list(make())
    except UserError as error:
        st.error(plain(error))
        return
    if not made:
        st.error("Choose at least one name.")
        return
    for name, edit in made:
        session.current().edits.set(edits.KIND, name, edit)
    _apply()


def _apply() -> None:
    session.rerun_analysis()
    st.rerun()

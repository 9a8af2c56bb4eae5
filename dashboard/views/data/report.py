"""How reviews were read: the account of every row, the reader's decisions and the columns' roles."""

import pandas as pd
import streamlit as st

from dashboard.guard import permitted
from dashboard.report import spreadsheets
from dashboard.widgets.elements import panel
from dashboard.wording import counted, plain
from dashboard.wording.reading import layout_title, remarks
from engine.analysis.analysis import Analysis
from engine.ingest.report import LayoutReport, Report
from engine.ingest.roles.catalogue import ROLES
from engine.ingest.set_aside import spread_values

ROWS_SHOWN = 200


def render(analysis: Analysis) -> None:
    report = analysis.report
    show_account(report, analysis.table("set_aside"))
    for layout in {(layout.signature, *layout.files): layout for layout in report.layouts}.values():
        if layout.kind != "ignored":
            _show_roles(layout)


def show_account(report: Report, set_aside: pd.DataFrame) -> None:
    """What became of every row, and what the reader decided."""
    rows = counted(report.rows, "row")
    with panel(f"{report.kept:,} of {rows} kept" if report.kept < report.rows else "Every row was kept"):
        with st.container(horizontal=True):
            st.metric("Rows in the files", f"{report.rows:,}", help="Titles, headers and empty rows are not counted.")
            st.metric("Kept", f"{report.kept:,}", help="Every row with a rating or a text.")
            st.metric("Duplicates", f"{report.duplicates:,}", help="The same review again, in one file or in two.")
            st.metric("Set aside", f"{report.set_aside:,}", help="Rows that are no reviews, or could not be read.")
        if said := remarks(report):
            st.markdown("\n".join(f"- {plain(remark)}" for remark in said))
        if len(set_aside):
            _show_set_aside(set_aside)


def _show_set_aside(set_aside: pd.DataFrame) -> None:
    reasons = ", ".join(f"{reason.lower()} ({count:,})" for reason, count in set_aside["reason"].value_counts().items())
    box = st.expander(f"Rows not kept: {plain(reasons)}", key="rows not kept", on_change="rerun")
    if box.open:
        with box:
            first = spread_values(set_aside.head(ROWS_SHOWN))
            st.dataframe(first, hide_index=True, placeholder="", alt="The rows that were not kept")
            st.download_button(
                f"Download all {len(set_aside):,}",
                permitted(lambda: spreadsheets.to_csv(spread_values(set_aside))),
                file_name="Rows not kept.csv",
                mime="text/csv",
                on_click="ignore",
                icon=":material/download:",
            )


def _show_roles(layout: LayoutReport) -> None:
    columns = sorted(layout.columns, key=lambda column: [*ROLES, None].index(column.role))
    frame = pd.DataFrame(
        {
            "Read as": [
                ROLES[column.role].label + " (corrected)" * column.corrected if column.role else "Kept as it is"
                for column in columns
            ],
            "Column": [column.name for column in columns],
            "Filled": [round(column.filled, 2) for column in columns],
            "Samples": ["  ·  ".join(column.samples) for column in columns],
        }
    )
    with panel(plain(layout_title(layout))):
        st.dataframe(
            frame[frame["Filled"] > 0],
            hide_index=True,
            column_config={"Filled": st.column_config.ProgressColumn(format="percent", max_value=1, width="small")},
            alt="Each column and its role",
        )

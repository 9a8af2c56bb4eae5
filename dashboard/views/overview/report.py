"""The button that makes the report."""

import streamlit as st

from dashboard import session
from dashboard.guard import permitted
from engine.insights.restaurants.venues import venue_choices


def button() -> None:
    popover = st.popover("Report", icon=":material/description:", on_change="rerun", key="report")
    if not popover.open:
        return
    from dashboard.report.document import MOST_VENUES, default_venues, document
    from dashboard.report.workbook import workbook

    analysis, labels = session.current(), session.ask(venue_choices)
    with popover:
        chosen = st.multiselect(
            "A page for each of",
            labels.index,
            default=session.ask(default_venues),
            format_func=labels.to_dict().get,
            max_selections=MOST_VENUES,
        )
        with st.container(horizontal=True):
            st.download_button(
                "Report to read or print",
                permitted(lambda: document(analysis, chosen)),
                "report.html",
                on_click="ignore",
                type="primary",
            )
            st.download_button(
                "Excel workbook", permitted(lambda: workbook(analysis)), "report.xlsx", on_click="ignore"
            )
        st.caption("Both follow the sidebar's filters, work offline, and name no reviewer.")

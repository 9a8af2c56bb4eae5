"""The buttons that make something to send: on the overview, and on a restaurant's page."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

import streamlit as st

from dashboard import session
from dashboard.guard import explaining, permitted
from dashboard.report.periods import offered_periods
from dashboard.widgets.pickers import label_of
from engine.clock import clock, recent
from engine.insights.restaurants.venues import venue_choices

if TYPE_CHECKING:
    from dashboard.report.edition import Edition

_FORMS = {
    "One page": "About one restaurant only, for its manager. Open it in a browser to print it or save it as PDF.",
    "Deck": "About ten PowerPoint slides, with charts that you can edit.",
    "Digest": "What is new, to paste into an e-mail.",
    "Report": "A summary, and then a page for each restaurant.",
    "Workbook": "The figures of every restaurant, for Excel.",
}
_OF_ONE = ("One page", "Deck", "Digest")


def button(venue_id: str | None = None) -> None:
    """About this restaurant, or else about the analyst's own."""
    popover = st.popover("Send", icon=":material/send:", on_change="rerun", key="report")
    if popover.open:
        with popover, st.container(width=520), explaining():
            form = st.segmented_control(
                "What",
                _OF_ONE if venue_id else list(_FORMS),
                default="One page" if venue_id else "Deck",
                required=True,
                label_visibility="collapsed",
            )
            st.caption(_FORMS[form])
            edition = _edition(venue_id, digest=form == "Digest")
            _offer(form, edition, venue_id)
            _say_what_is_hidden(edition)


def _edition(venue_id: str | None, *, digest: bool) -> "Edition":
    from dashboard.report.edition import Edition

    analysis, now, period = session.current(), session.ask(clock), None
    if analysis.only.days:
        st.caption(f"For {session.ask(recent)}, as filtered in the sidebar.")
    elif now:
        usual = "What is new" if digest else "As on the pages" if now.recent else "All dates"
        periods = {usual: None} | offered_periods(now)
        period = periods[st.selectbox("Period", periods, help="Set against the period before, and a year earlier.")]
    return Edition.of(analysis, period=period, venue_ids=(venue_id,) if venue_id else ())


def _offer(form: str, edition: "Edition", venue_id: str | None) -> None:
    from dashboard.report.digest import digest
    from dashboard.report.document import MOST_VENUES, default_venues, document
    from dashboard.report.workbook import workbook

    labels = session.ask(venue_choices)
    match form:
        case "One page":
            one = venue_id or st.selectbox("Restaurant", labels.index, format_func=labels.to_dict().get)
            _download(
                "Download the page", lambda: document(edition, [one], summary=False).encode(), f"{_file_name(one)}.html"
            )
        case "Deck":
            from dashboard.report.deck.slides import deck

            edition.require_reviews()
            _download(
                "Download the deck", lambda: deck(edition), f"{_file_name(venue_id) if venue_id else 'deck'}.pptx"
            )
        case "Digest":
            st.code(digest(edition), language=None, wrap_lines=True, height=300)
        case "Report":
            chosen = st.multiselect(
                "A page for each of",
                labels.index,
                default=session.ask(default_venues),
                format_func=labels.to_dict().get,
                max_selections=MOST_VENUES,
            )
            _download("Download the report", lambda: document(edition, chosen).encode(), "report.html")
        case "Workbook":
            _download("Download the workbook", lambda: workbook(edition), "report.xlsx")


def _download(label: str, make: Callable[[], bytes], name: str) -> None:
    st.download_button(label, permitted(make), name, on_click="ignore", type="primary", icon=":material/download:")


def _file_name(venue_id: str) -> str:
    return "-".join(re.findall(r"\w+", label_of(venue_id)))[:60] or "restaurant"


def _say_what_is_hidden(edition: "Edition") -> None:
    hidden = [
        name
        for name, shown in (("staff names", edition.shown.staff_names), ("notes", edition.shown.notes))
        if not shown
    ]
    said = "It follows the sidebar's filters, and names no reviewer."
    if hidden and session.can_edit():
        said += f" To include {' and '.join(hidden)}, show them under **Data > Sharing**."
    st.caption(said)

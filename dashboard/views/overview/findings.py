"""The findings as cards, each with a quote and a link to its page."""

from typing import NamedTuple

import streamlit as st

from dashboard import session, state
from dashboard.views.changes.inbox import link_changes
from dashboard.widgets import controls, evidence
from dashboard.widgets.quotes import quotes
from dashboard.wording import plain
from dashboard.wording.quote_markup import SENTENCE
from engine.insights.findings import Finding, findings
from engine.venue_groups import OWN_GROUP

SHOWN = 5
_COLOURS = {-1: "orange", 0: "violet", 1: "green"}


class Link(NamedTuple):
    icon: str
    label: str
    view: str
    changes: dict[str, str]


def link_of(finding: Finding) -> Link:
    venue = {"venue": finding.venue_id} if finding.venue_id else {}
    # The page that it leads to must show the finding's own figures.
    same = venue or ({"group": OWN_GROUP} if finding.own and not state.current().group else {})
    dish = {"tab": "one", "dish": finding.dish or "", **same}
    return {
        "incident": Link("emergency", "Open the inbox", "changes", link_changes()),
        "drop": Link("trending_down", "See why", "venue", venue),
        "dish": Link("no_meals", "See the dish", "dishes", dish),
        "favourite": Link("ramen_dining", "See the dish", "dishes", dish),
        "praise": Link("thumb_up", "See what else they love", "venue", venue),
        "rise": Link("trending_up", "See what worked", "venue", venue),
        "fakes": Link("gpp_maybe", "See the evidence", "data", {"tab": "screening"}),
        "laggard": Link("build", "See what to fix", "venue", venue),
        "problem": Link("build", "See what to fix", "venue" if venue else "restaurants", same),
        "personas": Link("groups", "Meet the groups", "personas", {}),
        "best": Link("favorite", "See why", "venue", venue),
        "stars": Link("star", "Read the reviews", "reviews", {}),
    }[finding.kind]


def render() -> None:
    found = session.ask(findings, SHOWN)
    for finding in found:
        _card(finding)
    if session.current().running:
        st.caption("More findings arrive as the analysis goes on.")
    elif len(found) == SHOWN and found[-1].kind != "stars":  # that one comes last
        more = st.expander("More findings", on_change="rerun", key="more findings")
        if more.open:
            with more:
                rest = session.ask(findings)[SHOWN:]
                for finding in rest:
                    _card(finding)
                if not rest:
                    st.caption("Nothing else stands out.")


def _card(finding: Finding) -> None:
    link = link_of(finding)
    with st.container(border=True):
        said, quoted = st.columns([5, 4], gap="medium", vertical_alignment="center")
        with said, st.container(gap="xxsmall"):
            st.markdown(
                f"#### :{_COLOURS[finding.tone]}[:material/{link.icon}:] {plain(finding.headline)}", anchors=False
            )
            st.markdown(plain(finding.evidence))
            with st.container(horizontal=True, vertical_alignment="center"):
                if finding.behind:
                    evidence.button("Read them", evidence.Evidence(finding.headline, finding.behind))
                if link.view != "data" or session.can_edit():
                    controls.link(link.view, f":violet[{link.label} →]", **link.changes)
        if len(finding.quotes):
            with quoted:
                quotes(finding.quotes, length=SENTENCE if "sentence_start" in finding.quotes else 170)

"""What a restaurant is loved for, and its dishes that stand out."""

import streamlit as st

from dashboard import session
from dashboard.views.venue import parts
from dashboard.widgets import controls, evidence
from dashboard.widgets.evidence import Evidence
from dashboard.wording import plain
from dashboard.wording import problems as words
from engine.insights.dishes import mentions
from engine.insights.problems.quotes import quotes_for
from engine.insights.problems.ranking import loved_for
from engine.insights.reviews.search import Search
from engine.insights.scope import Scope


def render(scope: Scope) -> None:
    if found := session.ask(loved_for, scope):
        parts.section("What it is loved for", help="First what is praised clearly more than elsewhere.")
        with parts.cards(len(found)):
            for praise, marks in zip(found, session.ask(quotes_for, found, 1), strict=True):
                with parts.card():
                    st.subheader(praise.label, anchor=False)
                    ahead = parts.toned(words.elsewhere(praise), 1) if praise.side > 0 else ""
                    st.markdown(f"**{words.how_many(praise)}**  \n{ahead}")
                    parts.sentences(marks)
                    with parts.line():
                        parts.particulars_of(praise)


def dishes(venue_id: str) -> None:
    """Only those that differ from its other dishes beyond chance."""
    clear = mentions.standouts(session.ask(mentions.scores, mentions.FOOD.at(venue_id)))
    with parts.line():
        for dish, verdict in zip(clear, ("Its best liked dish", "The dish that disappoints"), strict=True):
            if dish is not None:
                st.caption(f"{verdict}, over all dates:", width="content")
                search = Search(scope=Scope.of(venue_id), dish=mentions.Selection(dish=dish["dish"]))
                liked = f"{dish['liked']:.0%} of {dish['opinions']:,} liked it"
                evidence.chip(f"{plain(dish['dish'])} :gray[{liked}]", Evidence(dish["dish"], search))
        controls.link("dishes", ":violet[All its dishes →]", venue=venue_id)

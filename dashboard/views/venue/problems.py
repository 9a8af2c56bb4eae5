"""A restaurant's three biggest problems, and what else guests complain of."""

from itertools import pairwise

import streamlit as st

from dashboard import session
from dashboard.charts.venues import history_html
from dashboard.views.changes import on_venue
from dashboard.views.venue import parts
from dashboard.widgets import evidence
from dashboard.widgets.elements import panel
from dashboard.widgets.evidence import Evidence
from dashboard.wording import counted, plain
from dashboard.wording import problems as words
from engine.clock import recent
from engine.insights.problems.history import history
from engine.insights.problems.quotes import quotes_for
from engine.insights.problems.ranking import SHOWN, also_raised, problems
from engine.insights.problems.remarks import remarks
from engine.insights.problems.shares import FEWEST_REVIEWS, PointShare, counts
from engine.insights.problems.tallies import READ
from engine.insights.reviews.search import Search
from engine.insights.scope import Scope

MORE = 8
_TITLES = {0: "No complaint recurs", 1: "Its biggest problem", 2: "Its two biggest problems"}
_NOT_PRESSING = "It has complaints, but none is pressing"
_METHOD = (
    "Problems are ranked by how many reviews raise them. A review counts for more if it is recent, if its guest was "
    "unhappy, and if its words leave no doubt. Praise in the same review cancels nothing. “More than”, “less than”, "
    "“up” and “down” are said only where chance would rarely give such a gap."
)


def ready() -> bool:
    """Whether the analysis has points; if not, says why in place."""
    analysis = session.current()
    if analysis.ran("sentiment") and not analysis.has("points") and not analysis.running:
        st.info(
            "This analysis was made by an earlier version. Updating it would name this restaurant's specific problems, "
            "what it is loved for, and its staff.",
            icon=":material/update:",
        )
        return False
    return session.ready("themes")


def render(scope: Scope) -> None:
    found, read = session.ask(problems, scope, None), session.ask(counts, scope).get(READ, 0)
    if not read:
        st.info("None of its reviews has words, so no problem can be named.", icon=":material/speaker_notes_off:")
        return
    first = found[:SHOWN]
    caption = f"In {counted(read, 'review')} with words, {scope.dates}"
    caption += ": the last 12 months have too few." if scope.period not in (None, session.ask(recent)) else "."
    if any(earlier.reviews < later.reviews for earlier, later in pairwise(first)):
        caption += " Recent and specific complaints by unhappy guests count most."
    if not found:
        caption += f" It takes {FEWEST_REVIEWS} that make the same complaint, and one in a hundred."
    title = _TITLES.get(len(first), "Its three biggest problems")
    parts.section(title if not first or first[0].pressing else _NOT_PRESSING, caption, help=_METHOD)
    for place, (problem, marks) in enumerate(zip(first, session.ask(quotes_for, first), strict=True)):
        with st.container(border=True):
            said, quoted = st.columns(2, gap="medium")
            with said:
                _figures(problem, place)
            with quoted:
                parts.sentences(marks, key=problem.point)
    if rest := also_raised(found)[:MORE]:
        parts.chips("Also raised", [(each.label, each.reviews, parts.behind(each)) for each in rest])
    _remarks(scope)


def _figures(problem: PointShare, place: int) -> None:
    with st.container(horizontal=True, wrap=False, gap="small"):
        with st.container(gap="xxsmall"):
            first = " &nbsp;:orange-badge[Fix first]" if place == 0 and problem.pressing else ""
            st.subheader(f":gray[{place + 1}]&ensp;{problem.label}{first}", anchor=False)
            lines = [
                f"**{words.how_many(problem)}**",
                parts.toned(words.elsewhere(problem), -problem.side),
                parts.toned(words.trend(problem), 1 if problem.eased else -problem.trend),
            ]
            st.markdown("  \n".join(filter(None, lines)))
            if facts := f"{words.last_seen(problem)} {words.their_stars(problem)}".strip():
                st.caption(facts)
        if len(steps := session.ask(history, problem)):
            st.html(history_html(steps), width=112)
    with parts.line():
        parts.particulars_of(problem)
        if problem.scope.venue_id:
            on_venue.record_button(problem.scope.venue_id, problem.point)


def _remarks(scope: Scope) -> None:
    if found := session.ask(remarks, scope):
        with panel("Other things that guests keep faulting", "They fit none of the usual problems"):
            for remark in found:
                with st.container(horizontal=True, wrap=False):
                    with st.container(width=170):
                        behind = Evidence(f"“{remark.name}”", Search(scope=scope, rows=remark.rows))
                        evidence.chip(f"“{plain(remark.name)}” :gray[{len(remark.rows):,}]", behind)
                    parts.sentences(remark.marks[:1])

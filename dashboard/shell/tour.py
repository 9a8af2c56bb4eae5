"""A short guided tour of the demo. A stop is made only of what the analysis really found."""

from collections.abc import Iterator
from typing import NamedTuple

import streamlit as st

from dashboard import session, state
from dashboard.guard import action
from dashboard.views.overview.findings import link_of
from dashboard.widgets import controls
from dashboard.wording import actions, plain, problems
from engine.insights.actions.verdicts import verdicts
from engine.insights.findings import findings
from engine.insights.inbox.lists import recent_incidents
from engine.insights.problems import ranking
from engine.insights.problems.staff import staff
from engine.insights.problems.window import lately
from engine.insights.reviews.search import Search, count_found
from engine.insights.scope import Scope
from engine.questions.opening import has_index
from engine.source import Source
from sample_data import stories


class Stop(NamedTuple):
    headline: str
    about: str
    view: str
    changes: dict[str, object]


_OF_FINDINGS = {
    "drop": "This page says what to fix first, what changed and where rivals win. Every number opens its reviews.",
    "incident": "Reviews that need a person are gathered here, the gravest first. Mark each as handled, with a note.",
    "dish": "Every dish is found in the text, with what guests felt about it in that very clause.",
    "fakes": "Suspect reviewers are left out with the evidence shown, and one click restores them.",
    "personas": "You can also play a guest and watch the suggestions change.",
}
_ORDER = ("drop", "problem", "languages", "waiter", "incident", "happy incident", "fix", "dish", "fakes", "personas")
_QUESTION = "nobody came back to our table"
_LAST = Stop("Now your own reviews", "Drop any export here: it is analysed on this computer.", "data", {"tab": "add"})


def start_button() -> None:
    if not session.current().running:
        st.button("Take the tour", icon=":material/tour:", type="primary", on_click=action(_go), args=(1,))


def render() -> None:
    """The banner of the stop that the state names. Going to another page ends the tour."""
    if not (asked := controls.asked("tour")):
        return
    stops = _stops()
    for number, stop in enumerate(stops, 1):
        if asked == [str(number)]:
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                badge = f":violet-badge[Tour: {number} of {len(stops)}]"
                st.markdown(f"{badge} **{plain(stop.headline)}.** {stop.about}", width="stretch")
                if number < len(stops):
                    st.button("Next", type="primary", on_click=action(_go), args=(number + 1,))
                st.button("End the tour", type="tertiary", on_click=action(state.change), kwargs={"tour": None})


def _stops() -> list[Stop]:
    found = session.ask_of(session.whole(), story_stops)
    for finding in session.ask_of(session.whole(), findings):
        if about := _OF_FINDINGS.get(finding.kind):
            link = link_of(finding)
            found[finding.kind] = Stop(finding.headline, about, link.view, dict(link.changes))
    stops = [*(found[kind] for kind in _ORDER if kind in found), _LAST]
    return [stop for stop in stops if stop.view != "data" or session.can_edit()]


def story_stops(source: Source) -> dict[str, Stop]:
    """For the planted stories that no finding tells, where the results bear them out."""
    return dict(stop for find in (_problem, _languages, _waiter, _happy_incident, _fix) for stop in find(source))


def _problem(source: Source) -> Iterator[tuple[str, Stop]]:
    venue = stories.NEGLECTING_VENUE
    for first in ranking.problems(source, lately(source, Scope.of(venue.venue_id)), 1):
        if first.point == stories.NEGLECT_POINT:
            headline = f"At {venue.name}, nobody comes back to the table, say {problems.how_many(first)}"
            about = "The page names the problem itself, not just “service”. **Send** prints it for the manager."
            yield "problem", Stop(headline, about, "venue", {"venue": venue.venue_id})


def _languages(source: Source) -> Iterator[tuple[str, Stop]]:
    venue_id, codes = stories.NEGLECTING_VENUE.venue_id, tuple(dict.fromkeys(stories.VISITORS_LANGUAGES))
    abroad = Search(scope=Scope.of(venue_id), question=_QUESTION, column="language", values=codes)
    if has_index(source) and count_found(source, abroad)[0]:
        about = (
            "The box searches by meaning, in any language. Here it is narrowed to those who did not write in English."
        )
        changes: dict[str, object] = {"venue": venue_id, "words": _QUESTION, "column": "language", "values": codes}
        yield "languages", Stop("Visitors say the same in their own languages", about, "reviews", changes)


def _waiter(source: Source) -> Iterator[tuple[str, Stop]]:
    venue = stories.WAITERS_VENUE
    for person in staff(source, lately(source, Scope.of(venue.venue_id))).head(1).itertuples():
        if person.name == stories.WAITER:
            headline = f"{person.praised:,} reviews of {venue.name} praise {person.name}"
            about = "Staff are listed further down, by name. Viewers see no names unless you share them."
            yield "waiter", Stop(headline, about, "venue", {"venue": venue.venue_id})


def _happy_incident(source: Source) -> Iterator[tuple[str, Stop]]:
    venue = stories.GLASS_VENUE
    if (recent_incidents(source, Scope.of(venue.venue_id))[0]["rating"] == stories.GLASS_STARS).any():
        headline = f"A guest of {venue.name} found glass, and still gave {stories.GLASS_STARS} stars"
        about = "Incidents are found in the words, whatever the stars."
        yield "happy incident", Stop(headline, about, "changes", {"venue": venue.venue_id})


def _fix(source: Source) -> Iterator[tuple[str, Stop]]:
    venue = stories.FIXED_VENUE
    for verdict in verdicts(source, Scope.of(venue.venue_id)):
        if (verdict.action.point, verdict.action.day) == (stories.FIXED_POINT, stories.FIXED_ON):
            headline = f"{venue.name} soundproofed its room. {actions.headline(verdict)}"
            about = "Record what you did about a complaint, and see it before and after, against the other restaurants."
            yield "fix", Stop(headline, about, "changes", {"tab": "actions"})


def _go(number: int) -> None:
    """The stops are of all reviews, so the filters are cleared."""
    stop = _stops()[number - 1]
    state.go(stop.view, **state.NO_FILTERS | stop.changes, tour=number)

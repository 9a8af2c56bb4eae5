"""Two searches side by side."""

from dataclasses import replace

import streamlit as st

from dashboard import session
from dashboard.charts.answers import paired_shares, shares_over_time
from dashboard.charts.style import CATEGORIES
from dashboard.widgets import evidence
from dashboard.widgets.elements import chart, panel
from dashboard.widgets.evidence import Evidence
from dashboard.wording import answers as wording
from dashboard.wording import counted, plain
from engine.insights.reviews import answers
from engine.insights.reviews.search import Search

POINTS = 6


def render(searches: dict[str, Search]) -> None:
    """`searches` has the two, by name."""
    first, second = searches
    contrast = session.ask(answers.contrast, *searches.values())
    with st.container(gap=None):
        st.header(wording.comparison_verdict(first, second, contrast.gap), anchor=False)
        if contrast.gap:
            st.markdown(f"{plain(first)} against {plain(second)}: {wording.gap_range(contrast.gap)}.")
        shared = f"{counted(contrast.both, 'review')} count{'s' * (contrast.both == 1)} for both. " * bool(
            contrast.both
        )
        st.caption(f"{shared}These are different guests on different days, so a gap need not be the subject's doing.")
    for column, (name, search) in zip(st.columns(2), searches.items(), strict=True):
        found = session.ask(answers.answer, search)
        with column, panel(f"{plain(name)}: {wording.how_many(found).lower()}", wording.how_counted(found)):
            st.markdown(wording.stars_verdict(found))
    left, right = st.columns(2)
    with left:
        _trends(searches)
    with right:
        _points(searches, contrast)


def _trends(searches: dict[str, Search]) -> None:
    smaller = min(searches.values(), key=lambda search: session.ask(answers.answer, search).reviews)
    if (lead := session.ask(answers.trend, smaller)) is None or len(lead.periods) < 2:
        return
    trends = {name: session.ask(answers.trend, search, lead.grain) for name, search in searches.items()}
    with panel("Over time", f"Their shares of each {lead.grain}'s reviews"):
        lines = {name: trend.periods for name, trend in trends.items() if trend}
        chart(shares_over_time(lines, lead.grain), "Both shares over time")


def _points(searches: dict[str, Search], contrast: answers.Contrast) -> None:
    """Those that differ beyond chance or, if none does, the commonest."""
    points = contrast.points
    if points.empty:
        return
    differing = points[points["side"] != 0].head(POINTS)
    shown = differing if len(differing) else points.loc[(points["first"] + points["second"]).nlargest(POINTS).index]
    title = "Where their praise and complaints differ" if len(differing) else "What both praise and fault most"
    with panel(title, "The share of each one's reviews that make each point"):
        shares = dict(zip(searches, (shown["first"], shown["second"]), strict=True))
        behind = [
            [
                Evidence(f"{name}: {row['label']}", replace(search, point=row["point"]))
                for row in shown.to_dict("records")
            ]
            for name, search in searches.items()
        ]
        figure = paired_shares(shown["label"].tolist(), shares, (CATEGORIES[0], CATEGORIES[1]))
        evidence.clickable(figure, "The points of both", *behind)

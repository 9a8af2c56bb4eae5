"""The figures that answer one search, each of which opens its reviews."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.answers import paired_shares, shares_over_time
from dashboard.charts.basic import bars
from dashboard.charts.style import ACCENT, BAD, GOOD, MUTED
from dashboard.widgets import evidence
from dashboard.widgets.elements import download, panel
from dashboard.widgets.evidence import Evidence
from dashboard.wording import answers as wording
from dashboard.wording import counted, plain
from engine.insights.restaurants.ratings import scopes_of
from engine.insights.restaurants.venues import venue_labels
from engine.insights.reviews import answers
from engine.insights.reviews.search import Search, count_found
from engine.insights.scope import Scope
from engine.reader.points import POINTS

MOST_VENUES, MOST_POINTS = 8, 5
_USUAL = (
    "Anything that these reviews say counts, not only what they say of your subject. A long review makes more points, "
    "so “usual” is for other reviews of the same length."
)


def headline(found: answers.Answer, search: Search) -> None:
    with st.container(gap=None):
        of = f", {wording.share(found.reviews / found.of)} of {found.of:,}" if found.reviews else ""
        st.header(wording.how_many(found) + of, anchor=False)
        st.markdown(wording.stars_verdict(found), help=found.gap and f"{wording.gap_range(found.gap)}.")
        if counting := wording.how_counted(found):
            st.caption(counting)
        if (wider := session.ask(answers.point_asked, search)) and (n := session.ask(count_found, wider)[0]):
            label = POINTS[str(wider.point)].label
            evidence.button(f"See also the point “{label}”, in {counted(n, 'review')}", Evidence(label, wider))


def figures(name: str, search: Search) -> None:
    trend, venues = session.ask(answers.trend, search), session.ask(answers.by_venue, search)
    timed, spread = trend is not None and len(trend.periods) > 1, len(venues) > 1 and bool(venues["reviews"].any())
    columns = iter(st.columns(timed + spread) if timed or spread else ())
    if trend and timed:
        with next(columns):
            _trend(name, search, trend)
    if spread:
        with next(columns):
            _venues(name, search, venues)
    if session.current().has("points"):
        points = session.ask(answers.points_made, search)
        sides = [(praise, own) for praise, own in points.groupby(points["kind"] == "praise")]
        for column, (praise, own) in zip(st.columns(2), sides, strict=False):
            with column:
                _points(name, search, own, bool(praise))


def _trend(name: str, search: Search, trend: answers.Trend) -> None:
    caption = f"{trend.compared}" if trend.side else f"Its share of each {trend.grain}'s reviews, with a 95% range"
    with panel(wording.trend_title(trend), caption):
        behind = [Evidence(name, replace(search, scope=scope)) for scope in scopes_of(trend.periods, search.scope)]
        evidence.clickable(shares_over_time({name: trend.periods}, trend.grain), "Its share over time", behind)


def _venues(name: str, search: Search, venues: pd.DataFrame) -> None:
    venues = venues.assign(label=venues["venue_id"].map(session.ask(venue_labels)))
    shown = venues[venues["reviews"] > 0].head(MOST_VENUES).sort_values("share", ascending=False)
    clear = shown[shown["side"] > 0]
    title = f"It comes up more than usual at {plain(clear['label'].iloc[0])}" if len(clear) else "By restaurant"
    fairness = "A restaurant needs enough reviews to be listed. Grey bars could be chance."
    with panel(title, "Its share of each restaurant's reviews", help=fairness):
        notes = [
            f"{venue['reviews']:,} of {venue['of']:,} reviews"
            + (f", averaging {venue['rating']:.1f} stars" if pd.notna(venue["rating"]) else "")
            for venue in shown.to_dict("records")
        ]
        colours = [ACCENT if side > 0 else MUTED for side in shown["side"]]
        behind = [
            Evidence(f"{name} at {label}", replace(search, scope=Scope.of(venue_id, search.scope.period)))
            for venue_id, label in zip(shown["venue_id"], shown["label"], strict=True)
        ]
        figure = bars(shown["label"], shown["share"], number=".1%", colours=colours, notes=notes)
        evidence.clickable(figure, "Its share by restaurant", behind)
        titles = {"label": "Restaurant", "reviews": "Reviews", "of": "Of", "share": "Share", "rating": "Mean stars"}
        download(venues[list(titles)].rename(columns=titles), "By restaurant", label="Download every restaurant")


def _points(name: str, search: Search, points: pd.DataFrame, praise: bool) -> None:
    """The commonest points, and the one that stands out most."""
    verb = "praise" if praise else "fault"
    above = points[(points["side"] > 0) & ~points["is_subject"]]
    clearest = [(above["share"] - above["usual"]).idxmax()] if len(above) else []
    shown = points.loc[sorted([*clearest, *points.index.drop(clearest)][:MOST_POINTS])]
    title = f"What they {verb}"
    if clearest:
        title = f"“{points['label'][clearest[0]]}” comes up more than usual"
    with panel(title, f"The share of these reviews that {verb} each thing", help=_USUAL):
        shares = {"These reviews": shown["share"], "Usual": shown["usual"]}
        behind = [
            Evidence(f"{name}: {label}", replace(search, point=point))
            for point, label in zip(shown["point"], shown["label"], strict=True)
        ]
        figure = paired_shares(shown["label"].tolist(), shares, (GOOD if praise else BAD, MUTED))
        evidence.clickable(figure, f"What they {verb}", behind)

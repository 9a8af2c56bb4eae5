"""One restaurant, theme by theme: what to fix first, what it is loved for, and where rivals beat it."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.basic import bars
from dashboard.charts.sentiment import praise_and_complaints
from dashboard.charts.style import BAD
from dashboard.charts.venues import star_gaps
from dashboard.views.sentiment.themes import COUNTING, headline
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import panel
from dashboard.widgets.evidence import Evidence
from dashboard.widgets.pickers import label_of
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from engine.clock import recent
from engine.insights.findings import describe_priority
from engine.insights.restaurants.competitors import competitors
from engine.insights.reviews.search import Search
from engine.insights.scope import Scope
from engine.insights.sentiment import priorities, themes

IN_STARS = (
    "A model learns how each review's stars go with what it says, and shares them out among its themes (SHAP). "
    "This averages those shares over the last 12 months, or the period chosen under Filters. It shows what goes with "
    "the stars, which is not proof of a cause."
)


def behind(scope: Scope, theme: str, label: str, sign: float) -> Evidence:
    """The complaints about a theme if `sign` is negative, else the praise."""
    if sign < 0:
        return Evidence(f"Complaints about {label.lower()}", Search(scope=scope, theme=theme, tone=-1))
    return Evidence(f"Praise for {label.lower()}", Search(scope=scope, theme=theme, tone=1))


def fix_first(venue_id: str) -> None:
    own, scope = _own_gaps(venue_id), _recently(venue_id)
    if own.empty:
        if session.current().has("driver_effects"):
            st.caption(f"No review with both text and stars ({scope.dates}), so nothing is named to fix.")
        return
    covered = f"{counted(own['reviews'].max(), 'review')}, {scope.dates}"
    first = priorities.priorities(own).get(venue_id)
    left, right = st.columns(2)
    with left:
        if first:
            with panel(f"Fix this first: {plain(first.label.lower())}", plain(describe_priority(first)), help=IN_STARS):
                quotes(
                    session.ask(themes.theme_quotes, first.theme, scope, tone="complaint", limit=3),
                    length=220,
                    key="first",
                )
                evidence.button(f"Read the {first.faulted:,} complaints", behind(scope, first.theme, first.label, -1))
        else:
            with panel("Nothing stands out to fix", covered):
                st.caption(f"No theme has {priorities.FEWEST_COMPLAINTS} complaints that go with lower stars.")
    with right:
        if own["gap"].notna().any():
            _against_peers(venue_id, own.sort_values("gap"), covered)
        elif len(costs := priorities.costs(own)):
            with panel(
                "What complaints cost",
                f"Stars lost from the average of {covered}",
                help=IN_STARS,
            ):
                figure = bars(costs["label"], costs["cost"], number=".2f", colours=BAD)
                evidence.clickable(figure, "Stars lost to each theme", _each(venue_id, costs, -costs["faulted"]))


def praise_and_faults(venue_id: str) -> None:
    scope = _recently(venue_id)
    summary = session.ask(themes.theme_summary, scope)
    if len(summary):
        with panel(headline(summary), f"Reviews that praise or fault each theme, {scope.dates}", help=COUNTING):
            alt = "Reviews that praise and that fault each theme"
            bars_of = (_each(venue_id, summary, pd.Series(sign, summary.index)) for sign in (-1, 1))
            evidence.clickable(praise_and_complaints(summary), alt, *bars_of)


def rivals(venue_id: str) -> None:
    nearest, gaps = session.ask(competitors, venue_id), session.ask(priorities.recent_gaps)
    if nearest.empty or gaps is None or _own_gaps(venue_id).empty:
        return
    leads = priorities.rival_gaps(gaps, venue_id, nearest["venue_id"].tolist())
    if leads.empty:
        return
    beaten = priorities.beaten_on(leads)
    title = f"Rivals beat it on {plain(beaten)}" if beaten else "Its rivals have no clear lead"
    labels = [label_of(rival) for rival in nearest["venue_id"]]
    alike = "Rivals are the restaurants most like it in place, cuisine, price and guests. "
    with panel(title, f"Against {plain(', '.join(labels))}; {_recently(venue_id).dates}", help=alike + IN_STARS):
        figure = star_gaps(leads, "lead", "Stars against its rivals, with 95% ranges")
        evidence.clickable(figure, "Each theme against its rivals", _each(venue_id, leads, leads["lead"]))
        controls.link("compare", "See them side by side →", venues=[venue_id, *nearest["venue_id"]])


def _against_peers(venue_id: str, own: pd.DataFrame, covered: str) -> None:
    if strength := priorities.strengths(own).get(venue_id):
        title = f"It is loved for {plain(strength.lower())}"
    elif behind := priorities.beaten_on(own):
        title = f"It trails on {plain(behind)}"
    else:
        title = "No theme sets it clearly apart"
    caption = f"What each theme costs or earns it, in {covered}. Click a dot."
    with panel(title, caption, help=IN_STARS):
        figure = star_gaps(own, "gap", "Stars against all other restaurants, with 95% ranges")
        evidence.clickable(figure, "What each theme costs or earns", _each(venue_id, own, own["gap"]))


def _own_gaps(venue_id: str) -> pd.DataFrame:
    gaps = session.ask(priorities.recent_gaps)
    return pd.DataFrame() if gaps is None else gaps[gaps["venue_id"] == venue_id]


def _recently(venue_id: str) -> Scope:
    return Scope.of(venue_id, session.ask(recent))


def _each(venue_id: str, rows: pd.DataFrame, signs: pd.Series) -> list[Evidence]:
    scope = _recently(venue_id)
    return [behind(scope, *theme) for theme in zip(rows["theme"], rows["label"], signs, strict=True)]

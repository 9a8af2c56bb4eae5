"""One topic: its words, its quotes, and where and when it comes up."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts import topics as figures
from dashboard.charts.basic import bars, intervals
from dashboard.views.topics.overview import SHARE, chosen_scope
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import chart, download, panel
from dashboard.widgets.evidence import Evidence
from dashboard.widgets.pickers import label_of
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain, stars
from engine.insights.restaurants.ratings import scopes_of, time_grain
from engine.insights.reviews.search import Search
from engine.insights.scope import Scope
from engine.insights.topics import shares
from engine.insights.topics.words import group_words, typical_quotes
from engine.topics.groups import TopicGroup, topic_groups

NO_TOPIC = "There is no topic “{}” now. It may have been merged, or the topics found again."
SHOWN_WORDS = 14
SHOWN_LEVELS = 16
RANKINGS = {
    "Most used": ("probability", ".1%", "Probability: the word's part of all that is said in this topic"),
    "Most telling": ("frex", ".3f", "FREX: words that are both frequent here and rare in other topics"),
    "Most unusual": ("lift", ".1f", "Lift: how many times likelier the word is here than in reviews at large"),
}
COVARIATES = {"rating": "Stars", "time": "Time", "venue": "Restaurant", "cuisine": "First cuisine", "price": "Price"}
RANGE = (
    "The 95% range allows for the number of reviews and for the doubt about each review's topics. A short review is "
    "assumed to be fairly typical, so real differences can be larger than shown."
)


def render() -> None:
    groups = {group.number: group for group in session.ask(topic_groups)}
    names = {number: group.name for number, group in groups.items()}
    with st.container(horizontal=True):
        group = groups[controls.choose_subject("Topic", "topic", names, missing=NO_TOPIC.format, width=380)]
        scope = chosen_scope()
    topics = session.ask(shares.prevalence, scope).set_index("number")
    if topics.empty:
        st.caption("No review of this restaurant says enough to have topics.")
        return
    topic = topics.loc[group.number]
    title = f"{topic['share']:.1%} of the talk" + (f", at {stars(topic['stars'])}" if pd.notna(topic["stars"]) else "")
    about = Evidence(group.name, Search(topics=group.topics, scope=scope))
    left, right = st.columns([3, 2])
    with left, panel(title, f"The most typical of {counted(topic['reviews'], 'review')}", help=SHARE):
        quotes(session.ask(typical_quotes, group.topics, scope, limit=4), empty="No review is clearly about this.")
        evidence.button("All the reviews about it", about)
    with right:
        _words(group)
    _effects(about, topic["share"])


def _words(group: TopicGroup) -> None:
    with panel("Its words"):
        ranking = controls.segments("Words", "words", list(RANKINGS), label_visibility="collapsed")
        column, number, meaning = RANKINGS[ranking]
        words = session.ask(group_words)
        words = words[words["number"] == group.number].nlargest(SHOWN_WORDS, column)
        chart(bars(words["word"], words[column], number=number), "The topic's words")
        st.caption(meaning)


def _effects(about: Evidence, usual: float) -> None:
    scope = about.search.scope
    available = {name: COVARIATES[name] for name in session.ask(shares.covariates, scope)}
    if not available:
        return
    by = controls.segments("Compare by", "by", available)
    levels = session.ask(shares.effects, about.search.topics, by, scope)
    if len(levels) < 2:
        st.caption(f"Too few reviews to compare: it takes two groups of {shares.MIN_REVIEWS} or more.")
        return
    caption = f"Share of the talk, with 95% ranges, in {counted(levels['reviews'].sum(), 'review')}"
    if by == "time":
        _over_time(levels, caption, about)
    else:
        _by_level(levels, by, caption, usual, about)


def _over_time(periods: pd.DataFrame, caption: str, about: Evidence) -> None:
    grain = session.ask(time_grain, about.search.scope)
    steady = "It has its ups and downs, with no trend" if shares.differ(periods) else "No clear change over time"
    title = {1: "Talk of it has grown", -1: "Talk of it has fallen", 0: steady}[shares.trend(periods)]
    behind = [_narrowed(about, f"one {grain}", scope=part) for part in scopes_of(periods, about.search.scope)]
    with panel(title, f"{caption}. By {grain}: the dates and the number of reviews allow no finer.", help=RANGE):
        evidence.clickable(figures.over_time(periods, grain), "The topic's share over time", behind)
        _download(periods.assign(name=periods["level"]))


def _by_level(levels: pd.DataFrame, by: str, caption: str, usual: float, about: Evidence) -> None:
    levels = levels.assign(name=[_level_name(by, level) for level in levels["level"]])
    shown = levels.nlargest(SHOWN_LEVELS, "low").sort_values("share", ascending=False)
    above = shown["name"][shown["side"] > 0].head(2)
    clear = shares.differ(levels) and len(above)
    title = f"Most talk of it: {', then '.join(map(plain, above))}" if clear else "No group stands out"
    if by in ("rating", "price"):
        shown = levels
    if len(shown) < len(levels):
        caption += f". The {len(shown)} of {len(levels):,} that are most surely high."
    notes = [counted(n, "review") for n in shown["reviews"]]
    figure = intervals(
        shown["name"], shown["share"], shown["low"], shown["high"], number=".1%", reference=usual, notes=notes
    ).update_xaxes(rangemode="tozero")
    alt, named = "The topic's share in each group of reviews", zip(shown["name"], shown["level"].tolist(), strict=True)
    with panel(title, caption, help=RANGE):
        if by == "rating":
            evidence.clickable(figure, alt, [_narrowed(about, name, stars=(level,)) for name, level in named])
        elif by == "venue":
            evidence.clickable(figure, alt, [_narrowed(about, name, scope=Scope.of(level)) for name, level in named])
        else:
            chart(figure, alt)
        _download(levels)


def _narrowed(about: Evidence, to: str, **conditions: Any) -> Evidence:
    return Evidence(f"{about.title}: {to}", replace(about.search, **conditions))


def _level_name(by: str, level: object) -> str:
    if by == "venue":
        return label_of(str(level))
    return {"rating": f"{level} ★ reviews", "price": f"Price level {level}"}.get(by, str(level))


def _download(levels: pd.DataFrame) -> None:
    columns = {"name": "Group", "reviews": "Reviews", "share": "Share", "low": "From", "high": "To"}
    download(levels[list(columns)].rename(columns=columns), "topic shares")

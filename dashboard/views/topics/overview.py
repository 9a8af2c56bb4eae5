"""What guests talk about, and the stars that go with it."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts import topics as figures
from dashboard.widgets import evidence
from dashboard.widgets.elements import download, panel
from dashboard.widgets.evidence import Evidence
from dashboard.widgets.pickers import pick_any_venue
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain, stars
from engine.insights.reviews.search import Search
from engine.insights.scope import Scope
from engine.insights.topics.shares import prevalence
from engine.insights.topics.words import group_words, typical_quotes
from engine.topics.groups import topic_groups
from engine.topics.naming import CATCH_ALL

COMPLAINT_GAP = 0.5
QUOTES = 3
SHARE = (
    "A topic is a set of words that guests tend to use together. Each review is split between the topics, and a "
    "topic's share is its part of the average review. Its stars are the reviews' stars, each weighted by that part."
)


def lead() -> None:
    topics = session.ask(prevalence)
    if topics.empty:
        st.info("None of the selected reviews says enough to have topics.", icon=":material/info:")
        st.stop()
    sentence = f"What guests write falls into {counted(len(topics), 'topic')}."
    for side, end in ((-1, "lowest"), (1, "highest")):
        if (topic := extreme(topics, side)) is not None:
            sentence += f" The {end} ratings go with **{plain(topic['name'])}** ({stars(topic['stars'])})."
    st.markdown(sentence)


def render() -> None:
    scope = chosen_scope()
    topics = session.ask(prevalence, scope)
    if topics.empty:
        st.caption("No review of this restaurant says enough to have topics.")
        return
    words = session.ask(group_words).groupby("number")["word"].agg(lambda words: ", ".join(words.head(6)))
    topics = topics.assign(words=topics["number"].map(words))
    members = {group.number: group.topics for group in session.ask(topic_groups)}
    behind = [Evidence(topic.name, Search(topics=members[topic.number], scope=scope)) for topic in topics.itertuples()]
    caption = f"From the words of {counted(topics['reviews'][0], 'review')}. Click a bar to read those about it."
    with panel(_finding(topics), caption, help=SHARE):
        evidence.clickable(figures.prevalence(topics), "Each topic's share and stars", behind)
        columns = {"number": "Number", "name": "Topic", "share": "Share", "stars": "Stars", "words": "Words"}
        download(topics[list(columns)].rename(columns=columns), "topics")

    ends = {"Lowest": extreme(topics, -1), "Highest": extreme(topics, 1)}
    for column, (end, topic) in zip(st.columns(2), ends.items(), strict=True):
        if topic is not None:
            caption = f"It goes with {stars(topic['stars'])}"
            with column, panel(f"{end} ratings: {plain(topic['name'])}", caption):
                quotes(session.ask(typical_quotes, members[topic["number"]], scope, limit=QUOTES))


def chosen_scope() -> Scope:
    return Scope.of(pick_any_venue(width=380))


def _finding(topics: pd.DataFrame) -> str:
    named = topics[topics["name"] != CATCH_ALL]
    complaints = named[(named["side"] < 0) & (named["stars"] < named["usual_stars"] - COMPLAINT_GAP)]
    kind, ranked = ("low-rated topic", complaints) if len(complaints) else ("topic", named if len(named) else topics)
    return f"The biggest {kind} is “{plain(ranked['name'].iloc[0])}”, at {ranked['share'].iloc[0]:.0%} of the talk"


def extreme(topics: pd.DataFrame, side: int) -> pd.Series | None:
    """The topic furthest above (1) or below (-1) the average stars, if any is clearly so."""
    gaps = (side * (topics["stars"] - topics["usual_stars"]))[topics["side"] == side]
    return topics.loc[gaps.idxmax()] if len(gaps) else None

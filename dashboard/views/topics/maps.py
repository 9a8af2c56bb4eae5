"""All the topics at once: against restaurants, against each other, and among their words."""

import streamlit as st

from dashboard import session
from dashboard.charts import topics as figures
from dashboard.charts.word_map import word_map_page
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import chart, download, panel, wide
from dashboard.widgets.evidence import Evidence
from dashboard.widgets.pickers import label_of
from dashboard.wording import counted, plain
from engine.insights.reviews.search import Search
from engine.insights.scope import Scope
from engine.insights.topics.shares import closest_pair, correlations, prevalence, venue_shares
from engine.insights.topics.words import word_map
from engine.topics.groups import topic_groups

SHOWN_VENUES = 25


def venues() -> None:
    cells = session.ask(venue_shares)
    names = dict(zip(cells["venue_id"], cells["venue"], strict=True))
    if len(names) < 2:
        st.info("Comparing restaurants takes reviews of two or more.", icon=":material/info:")
        return
    placeholder = f"The {SHOWN_VENUES} most reviewed" if len(names) > SHOWN_VENUES else "All restaurants"
    chosen = controls.choose_several("Restaurants", "venues", names, naming=label_of, placeholder=placeholder)
    shown = cells[cells["venue_id"].isin(chosen or list(names)[:SHOWN_VENUES])]
    members = {group.name: group.topics for group in session.ask(topic_groups)}
    behind = [
        Evidence(f"{cell.name} at {cell.venue}", Search(topics=members[cell.name], scope=Scope.of(cell.venue_id)))
        for cell in shown.itertuples()
    ]
    title = "No restaurant clearly stands out for a topic"
    for top in shown[shown["side"] > 0].nlargest(1, "ratio").itertuples():
        title = f"{plain(top.venue)} stands out for “{plain(top.name)}”: {top.ratio:.1f} times the usual"
    with panel(
        title,
        f"Each topic's share of the talk against its share at all {counted(len(names), 'restaurant')}. Click a cell.",
        help="A restaurant with few reviews is pulled towards the usual share, so that chance does not stand out.",
    ):
        evidence.clickable(figures.venue_map(shown), "How much each topic comes up at each restaurant", behind)
        columns = {
            "venue": "Restaurant",
            "name": "Topic",
            "reviews": "Reviews",
            "share": "Share",
            "ratio": "Times usual",
        }
        download(cells[list(columns)].rename(columns=columns), "topics by restaurant")


def related() -> None:
    table = session.ask(correlations)
    if len(table) < 2:
        st.info("All the topics have been merged into one.", icon=":material/info:")
        return
    pair = closest_pair(table, session.ask(prevalence)["reviews"].max())
    with panel(
        f"“{plain(pair[0])}” goes most with “{plain(pair[1])}”" if pair else "No two topics clearly go together",
        "Rank correlation between topics' shares of a review. Related topics are side by side.",
        help="A review's shares add up to one, so unrelated topics come out slightly below zero.",
    ):
        chart(figures.correlation_map(table), "Correlations between topics")
        download(table.rename_axis("Topic").reset_index(), "topic correlations")


def words() -> None:
    caption = (
        "Each circle is a topic, sized by its share. Choose one to see its words, and slide λ down for the words "
        "that are most its own."
    )
    with panel("Topics that use the same words lie close together", caption):
        with st.spinner("Drawing the map"):
            page = word_map_page(session.ask(word_map))
        groups = session.ask(topic_groups)
        st.caption(" · ".join(f"**{' + '.join(map(str, group.topics))}**&nbsp;{plain(group.name)}" for group in groups))
        wide("word map").iframe(page, height=680, alt="pyLDAvis map of the topics and their words")

"""Choosing the number of topics, and the model's other settings."""

import streamlit as st

from dashboard import session
from dashboard.charts import topics as figures
from dashboard.guard import action
from dashboard.widgets.elements import chart, download, panel
from engine.topics.groups import size_search
from engine.topics.settings import MAX_TOPICS, TopicSettings, sizes_around

MODELS = {"stm": "Structural topic model", "lda": "LDA (gensim)"}
COVARIATES = {"rating": "Stars", "date": "Time", "venue_id": "Restaurant", "cuisine": "Cuisine", "price": "Price"}
MEASURES = {
    "held_out": ("Held-out likelihood", "How well it predicts words hidden from it. Higher is better."),
    "coherence": ("Coherence", "How often a topic's top words appear together. Higher is better."),
    "exclusivity": ("Exclusivity", "How far a topic's top words are its own. Higher is better."),
    "dispersion": ("Residual dispersion", "What it leaves unexplained. 1 would be chance alone."),
    "bound": ("Bound", "How well it fits the words it saw. Tends to favour more topics."),
}


def render() -> None:
    analysis = session.current()
    current = len(analysis.table("topics"))
    if analysis.settings.topic_search and session.ready("topic_search"):
        _results(current)
    with panel("Compare numbers of topics", f"There are {current} now. The search runs in the background."):
        proposed = analysis.settings.topic_search or sizes_around(current)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            sizes = st.multiselect("Numbers to try", range(2, MAX_TOPICS + 1), proposed, max_selections=10)
            st.button("Start the search", on_click=action(_search), args=(sizes,), disabled=len(sizes) < 2)
    with st.expander("Settings of the topic model"):
        _settings(analysis.settings.topics)


def _results(current: int) -> None:
    measures = session.ask(size_search)
    sizes, suggested = measures["n_topics"].tolist(), int(measures["n_topics"][measures["suggested"]].item())
    with panel(
        f"{suggested} topics suit these reviews best" + (", as now" if suggested == current else ""),
        f"Of {len(sizes)} tried. Held-out likelihood has half of the vote, coherence and exclusivity a quarter each.",
    ):
        if suggested == sizes[-1] < MAX_TOPICS:
            st.markdown("That is the most tried, so more might fit better still, though they are more to read.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            size = st.segmented_control("Number of topics", sizes, default=suggested, required=True)
            st.button(
                f"Use {size} topics",
                type="primary",
                on_click=action(_refit),
                kwargs={"n_topics": size},
                disabled=size == current,
            )
        for cell, (column, (title, meaning)) in zip([*st.columns(3), *st.columns(3)], MEASURES.items(), strict=False):
            with cell:
                st.caption(f"**{title}.** {meaning}")
                chart(figures.search_measure(measures, column), f"{title} by number of topics")
        labels = {column: title for column, (title, _) in MEASURES.items()}
        download(measures.rename(columns={"n_topics": "Topics", "suggested": "Suggested", **labels}), "topic search")


def _settings(now: TopicSettings) -> None:
    with st.form("topic settings", border=False):
        left, right = st.columns(2)
        changes = {
            "model": left.radio(
                "Model", list(MODELS), list(MODELS).index(now.model), MODELS.__getitem__, horizontal=True
            ),
            "n_topics": left.number_input("Number of topics", 2, MAX_TOPICS, now.n_topics, placeholder="Automatic"),
            "covariates": left.multiselect(
                "Let topics' shares depend on",
                list(dict.fromkeys([*COVARIATES, *now.covariates])),
                now.covariates,
                lambda name: COVARIATES.get(name, name),
                help="The structural topic model's prevalence covariates. LDA has none.",
            ),
            "guided": right.toggle("Start from subjects that guests commonly write about", now.guided),
            "keep_dishes": right.toggle("Let dishes form topics", now.keep_dishes),
            "keep_names": right.toggle("Let names of people and places form topics", now.keep_names),
            "stop_words": right.multiselect(
                "More words to leave out",
                now.stop_words,
                now.stop_words,
                accept_new_options=True,
                placeholder="Type a word",
            ),
        }
        if st.form_submit_button("Find the topics again"):
            _refit(**changes)
            st.rerun()


def _search(sizes: list[int]) -> None:
    session.rerun_analysis(
        settings=session.current().settings.model_copy(update={"topic_search": tuple(sorted(sizes))})
    )


def _refit(**changes: object) -> None:
    settings = session.current().settings
    topics = TopicSettings.model_validate(settings.topics.model_dump() | changes)
    session.rerun_analysis(settings=settings.model_copy(update={"topics": topics}))

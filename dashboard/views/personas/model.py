"""How the personas were found: what they save, the curves behind their number, and the map of taste topics."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts import personas as figures
from dashboard.charts.word_map import word_map_page
from dashboard.guard import action
from dashboard.widgets import controls
from dashboard.widgets.elements import chart, panel
from dashboard.wording import counted, plain
from engine.insights.personas import model as insights


def render() -> None:
    analysis = session.current()
    _savings(session.ask(insights.savings), len(analysis.fitted_personas.venues))
    _counts(len(analysis.fitted_personas.topic_names), len(analysis.fitted_personas.persona_names))
    caption = "Each circle is a taste topic. Choose one to see its restaurants, which this map calls terms."
    with panel("Taste topics that share restaurants lie close together", caption):
        if controls.toggle("Draw the map", "map"):
            with st.spinner("Drawing the map"):
                page = word_map_page(session.ask(insights.venue_map))
            st.caption(
                " &emsp;".join(
                    f"**{n}** {plain(name)}" for n, name in enumerate(analysis.fitted_personas.topic_names, 1)
                )
            )
            st.iframe(page, height=780, alt="pyLDAvis map of the taste topics and their restaurants")


def _savings(sizes: pd.DataFrame, n_venues: int) -> None:
    guests, personas = sizes.loc["guests"], sizes.loc["personas"]
    with panel(
        f"Personas make the table of ratings {guests['cells'] / personas['cells']:,.0f} times smaller",
        "One list takes about as long either way. The saving is that there are fewer lists to make and to keep.",
    ):
        for column, (label, size) in zip(st.columns(2), {"guest": guests, "persona": personas}.items(), strict=True):
            with column, st.container(horizontal=True):
                st.metric(
                    f"A row per {label}", f"{size['rows']:,.0f} × {n_venues:,}", help=counted(size["cells"], "cell")
                )
                milliseconds = 1000 * size["seconds"]
                st.metric(
                    f"Every {label}'s list",
                    f"{milliseconds:,.{2 if milliseconds < 10 else 0}f} ms",
                    help="Scoring and ranking all the restaurants, as timed during the analysis.",
                )


def _counts(n_topics: int, n_personas: int) -> None:
    analysis = session.current()
    with panel(
        f"{counted(n_topics, 'taste topic')} and {counted(n_personas, 'persona')}",
        "Each guest is a document in which a restaurant occurs once for each star given. LDA finds the taste topics "
        "in those documents, and k-means groups the guests by their mix of topics.",
    ):
        if not analysis.settings.persona_search:
            st.button(
                "Compare other numbers",
                on_click=action(session.change_settings),
                args=("persona_search=true",),
                disabled=not session.can_edit(),
            )
        elif session.ready("persona_search"):
            _curves()
        with st.form("persona counts", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            now = analysis.settings.recommenders.personas
            topics = st.number_input("Taste topics", 2, 200, now.topics, placeholder="Automatic", width=180)
            count = st.number_input("Personas", 2, 200, now.count, placeholder="Automatic", width=180)
            if st.form_submit_button("Find the personas again", disabled=not session.can_edit()):
                session.change_settings(
                    f"recommenders.personas.topics={topics}", f"recommenders.personas.count={count}"
                )
                st.rerun()


def _curves() -> None:
    topics, personas = (session.ask(insights.curve, name) for name in ("topics", "personas"))
    left, right = st.columns(2)
    with left:
        best = topics["count"][topics["best"]].item()
        st.markdown(f"**Coherence peaks at {best} topics**", help="How often a topic's top restaurants share guests.")
        chart(figures.search_curve(topics, axis="Taste topics", number=".2f"), "Coherence by number of topics")
    with right:
        best = personas["count"][personas["best"]].item()
        st.markdown(f"**The elbow is at {best} personas**", help="The differences in taste left within personas.")
        chart(figures.search_curve(personas, axis="Personas", number=".0%"), "Spread by number of personas")

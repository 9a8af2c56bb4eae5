"""How the personas were found: whether they hold, the curves behind their number, and the map of taste topics."""

import streamlit as st

from dashboard import session
from dashboard.charts import personas as figures
from dashboard.charts.word_map import word_map_page
from dashboard.guard import action
from dashboard.views.personas import unfiltered
from dashboard.widgets import controls
from dashboard.widgets.elements import chart, panel, wide
from dashboard.wording import counted, plain
from engine.insights.personas import model as insights
from engine.insights.personas.structure import SMALLEST_KAPPA, SMALLEST_REGULAR_SHARE, Doubt, doubt_about, trial
from engine.recommenders.personas.trial import Trial


def render() -> None:
    unfiltered.say_so()
    analysis = session.whole()
    _trial(session.ask_of(analysis, trial))
    _counts(len(analysis.fitted_personas.topic_names), len(analysis.fitted_personas.persona_names))
    caption = "Each circle is a taste topic. Choose one to see its restaurants, which this map calls terms."
    with panel("Taste topics that share restaurants lie close together", caption):
        if controls.toggle("Draw the map", "map"):
            with st.spinner("Drawing the map"):
                page = word_map_page(session.ask_of(session.whole(), insights.venue_map))
            st.caption(
                " &emsp;".join(
                    f"**{n}** {plain(name)}" for n, name in enumerate(analysis.fitted_personas.topic_names, 1)
                )
            )
            wide("word map").iframe(page, height=780, alt="pyLDAvis map of the taste topics and their restaurants")


def _trial(found: Trial) -> None:
    title = {
        None: "A guest's persona tells where else they eat",
        Doubt.FEW_RETURN: "Too few guests come to a second restaurant",
        Doubt.CHANCE: "A guest's persona hardly tells where else they eat",
    }[doubt := doubt_about(found)]
    with panel(title, "So no other page speaks of personas. They only serve to make suggestions." if doubt else ""):
        with st.container(horizontal=True):
            st.metric("Guests who reviewed two or more", f"{found.regulars / found.guests:.0%}")
            st.metric("Both halves get the same persona", f"{found.agreement:.0%}")
            st.metric("By chance", f"{found.chance:.0%}")
        st.caption(
            f"A test on {counted(found.tried, 'guest')} whom the personas were found without: each one's restaurants "
            "are cut into two halves, and each half is placed by itself. To pass, the first figure must reach "
            f"{SMALLEST_REGULAR_SHARE:.0%}, and the second {found.chance + SMALLEST_KAPPA * (1 - found.chance):.0%}, "
            "on enough guests to rule out luck."
        )


def _savings() -> str:
    sizes = session.ask_of(session.whole(), insights.savings)
    guests, personas = sizes.loc["guests"], sizes.loc["personas"]
    return (
        f"A row per persona makes the table of ratings {guests['cells'] / personas['cells']:,.0f} times smaller. "
        f"Everyone's lists take {1000 * personas['seconds']:,.2f} ms in place of {1000 * guests['seconds']:,.2f} ms."
    )


def _counts(n_topics: int, n_personas: int) -> None:
    analysis = session.whole()
    with panel(
        f"{counted(n_topics, 'taste topic')} and {counted(n_personas, 'persona')}",
        "Each guest is a document in which a restaurant occurs once for each star given. LDA finds the taste topics "
        "in those documents, and k-means groups the guests by their mix of topics.",
    ):
        st.caption(_savings())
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
    topics, personas = (session.ask_of(session.whole(), insights.curve, name) for name in ("topics", "personas"))
    left, right = st.columns(2)
    with left:
        best = topics["count"][topics["best"]].item()
        st.markdown(f"**Coherence peaks at {best} topics**", help="How often a topic's top restaurants share guests.")
        chart(figures.search_curve(topics, axis="Taste topics", number=".2f"), "Coherence by number of topics")
    with right:
        best = personas["count"][personas["best"]].item()
        st.markdown(f"**The elbow is at {best} personas**", help="The differences in taste left within personas.")
        chart(figures.search_curve(personas, axis="Personas", number=".0%"), "Spread by number of personas")

"""The score, and the base and the extended lexicon, against the guests' own stars."""

import streamlit as st

from dashboard import session
from dashboard.charts.sentiment import score_by_stars
from dashboard.guard import action
from dashboard.widgets.elements import chart, panel, table
from dashboard.wording import counted
from engine.ingest.languages import language_name
from engine.insights.sentiment import lexicon
from engine.sentiment.settings import SentimentSettings

BALANCED = (
    "Balanced accuracy: the mean of how often a review of 4 or 5 stars scores 0 or more, and how often one of 1 or 2 "
    "stars scores below 0. Guessing gives 50%."
)
_VERDICTS = {
    "better": "The learned words bring the lexicon closer to the stars",
    "same": "The learned words make no clear difference to the lexicon",
    "worse": "The learned words take the lexicon further from the stars",
}


def render() -> None:
    session.require("sentiment")
    by_stars = session.ask(lexicon.scores_by_stars)
    if by_stars.empty:
        st.info("No review has both stars and text, so there is nothing to check the score against.")
        return
    curve, verdict = st.columns(2)
    rises = len(by_stars) > 1 and by_stars["score"].is_monotonic_increasing
    title = "The score rises with every star" if rises else "The mean score at each rating"
    with curve, panel(title, f"{counted(by_stars['reviews'].sum(), 'review')}, scored without a look at their stars"):
        chart(score_by_stars(by_stars), "The mean sentiment score of reviews with each number of stars")
        languages = session.ask(lexicon.accuracy_by_language)
        if len(languages):
            columns = {
                "language": "Language",
                "reviews": st.column_config.NumberColumn("Reviews", format="localized"),
                "accuracy": st.column_config.NumberColumn("Agrees with the stars", help=BALANCED, format="%.1f%%"),
            }
            named = languages.assign(language=languages["language"].map(language_name))
            table(named.assign(accuracy=100 * named["accuracy"]), columns, name="Score by language")
    with verdict:
        _verdict()


def _verdict() -> None:
    agreement = session.ask(lexicon.agreement_with_stars)
    if agreement is None:
        with panel("Too few reviews to judge the learned words"):
            st.caption(
                f"That takes {lexicon.MIN_EACH_SIDE} in English or Chinese with 4 or 5 stars, and as many with 1 or 2."
            )
        return
    caption = f"{counted(agreement.liked, 'review')} with 4 or 5 stars against {agreement.disliked:,} with 1 or 2"
    with panel(_VERDICTS[agreement.verdict], caption):
        base, extended = st.columns(2)
        base.metric("Built-in words", f"{agreement.base:.1%}", help=BALANCED)
        extended.metric("With learned words", f"{agreement.extended:.1%}", help=BALANCED)
        gain = 100 * (agreement.extended - agreement.base)
        st.markdown(f"The difference is {gain:+.1f} points; chance alone could make it ±{100 * agreement.margin:.1f}.")
        recall = agreement.recall.mul(100).assign(side=["4 or 5 stars", "1 or 2 stars"])
        columns = {
            "side": "Read correctly",
            "base": st.column_config.NumberColumn("Built-in words", format="%.1f%%"),
            "extended": st.column_config.NumberColumn("With learned words", format="%.1f%%"),
        }
        table(recall, columns, name="Score against the stars")
        if agreement.verdict == "worse" and session.can_edit():
            st.button("Score without the learned words", on_click=action(_set_learned_weight), args=(0.0,))
    if session.can_edit() and not session.current().settings.sentiment.learned_weight:
        default = SentimentSettings().learned_weight
        st.button("Turn the learned words back on", on_click=action(_set_learned_weight), args=(default,))


def _set_learned_weight(weight: float) -> None:
    settings = session.current().settings
    changed = settings.sentiment.model_copy(update={"learned_weight": weight})
    session.rerun_analysis(settings=settings.model_copy(update={"sentiment": changed}))

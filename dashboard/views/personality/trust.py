"""How far to trust the profiles."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.basic import intervals
from dashboard.charts.personality import accuracy_by_length
from dashboard.widgets.elements import chart, panel, table
from dashboard.wording import counted
from engine.insights.personality import profiles
from engine.insights.personality.models import model_facts
from engine.insights.personality.profiles import DEPENDABLE, ROUGH
from engine.personality.pooling import MIN_GROUPS_TO_CORRELATE
from engine.personality.traits import FAMILY_NAMES, POLES

_SPLIT_HALF = (
    "Split-half reliability: each profile is made twice, from two random halves, and the results are compared. 0 is "
    f"noise, 1 is perfect, and {DEPENDABLE} is the usual bar. It shows that a score repeats, not that it is true."
)
_AUC = "AUC: how often, given one person from each end of a trait, the model tells which is which. Guessing gives 50%."
_MCNEMAR = "McNemar's test against the full network, over all traits. Below 0.05, the difference is hardly chance."


def render() -> None:
    covered, facts = session.ask(profiles.coverage), session.ask(model_facts)
    sources = "forum posts and students' essays" if facts.shipped else "your own labelled files"
    st.warning(
        f"The {facts.name} model learned from {sources}. Nobody's personality is known for these reviews, so its "
        "accuracy on them is unknown. Never use it to decide anything about a person.",
        icon=":material/warning:",
    )
    with st.container(horizontal=True):
        _share("Reviews in English", covered.english_reviews, covered.reviews)
        _share(f"Reviewers with {covered.min_words} words or more", covered.scored_reviewers, covered.reviewers)
        _share("Restaurants with enough fans", covered.scored_venues, covered.venues)
    left, right = st.columns(2)
    with left:
        _reliability("reviewer", "reviewer", "reviews")
    with right:
        _reliability("venue", "restaurant", "fans")

    left, right = st.columns(2)
    caption = "On labelled authors that it had not seen, with 95% ranges where there are test rows"
    with left, panel("It beats guessing, but is often wrong", caption, help=_AUC):
        shown = facts.accuracy
        figure = intervals(
            shown["name"], shown["auc"], shown["low"], shown["high"], number=".0%", reference=0.5, notes=shown["file"]
        )
        chart(figure, "The model's accuracy for each trait")
    with right, panel("Short texts say little", f"So a profile needs {covered.min_words} words", help=_AUC):
        chart(accuracy_by_length(facts.by_length, covered.min_words), "Accuracy against the length of the text")
    if len(facts.comparison):
        _comparison(facts.comparison)


def _share(name: str, part: int, whole: int) -> None:
    if whole:
        st.metric(name, f"{part / whole:.0%}", help=f"{part:,} of {whole:,}", border=True)


def _reliability(level: profiles.Level, noun: str, members: str) -> None:
    found = session.ask(profiles.reliability, level)
    if found.empty:
        with panel(f"Too few {noun}s to tell whether their profiles repeat", help=_SPLIT_HALF):
            st.caption(f"That takes {MIN_GROUPS_TO_CORRELATE} profiled {noun}s, each with two {members} or more.")
        return
    typical = found["reliability"].median()
    verdict = "repeats well" if typical >= DEPENDABLE else "is rough" if typical >= ROUGH else "is mostly noise"
    caption = f"Agreement between two halves of the {members}, over {counted(found['groups'].iloc[0], noun)} here"
    with panel(f"A {noun}'s profile {verdict}", caption, help=_SPLIT_HALF):
        names = [POLES[trait].name for trait in found["trait"]]
        figure = intervals(names, found["reliability"], found["low"], found["high"], reference=DEPENDABLE)
        chart(figure.update_xaxes(range=[-0.03, 1]), f"The reliability of each trait of a {noun}")


def _comparison(methods: pd.DataFrame) -> None:
    best = methods.groupby("method", sort=False)["auc"].mean().idxmax()
    with panel(f"Methods compared: {best[0].lower()}{best[1:]} leads", "On the same validation authors", help=_AUC):
        number = st.column_config.NumberColumn
        columns = {
            "family": "Traits",
            "method": "Method",
            "auc": number("AUC", format="%.3f", help=_AUC),
            "low": number("From", format="%.3f"),
            "high": number("To", format="%.3f"),
            "balanced_accuracy": number("Balanced accuracy", format="%.3f"),
            "p": number("p", format="%.3f", help=_MCNEMAR),
        }
        table(methods.assign(family=methods["family"].map(FAMILY_NAMES)), columns, name="Personality methods")

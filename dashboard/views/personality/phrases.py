"""The words, and the reviews, at each end of a trait."""

import streamlit as st

from dashboard import session
from dashboard.charts.basic import bars
from dashboard.widgets import controls
from dashboard.widgets.elements import chart, panel
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from engine.insights.personality import profiles
from engine.personality.traits import POLES, TRAITS

_PUSH = (
    "How far one use moves a 100-word text, in log-odds, by the compact model. The list favours words that guests "
    "here use often. Words about the subject itself, such as dishes, are left out of the scores."
)


def render() -> None:
    trait = controls.choose("Trait", "trait", {trait: POLES[trait].name for trait in TRAITS}, width=280)
    words, pairs = (session.ask(profiles.pushing_phrases, trait, paired=paired) for paired in (False, True))
    for column, high in zip(st.columns(2), (False, True), strict=True):
        end = POLES[trait].high if high else POLES[trait].low
        own, own_pairs = (found[(found["push"] > 0) == high] for found in (words, pairs))
        own = own.assign(push=own["push"].abs() / 100).sort_values("push", ascending=False)
        with column, panel(f"What sounds {end}", "Words, by the strength of their push", help=_PUSH):
            if len(own):
                notes = [f"In {counted(n, 'sampled review')}" for n in own["reviews"]]
                chart(bars(own["phrase"], own["push"], number=".2f", notes=notes), f"Words that sound {end}")
            if len(own_pairs):
                st.caption("Phrases: " + ", ".join(f"“{plain(phrase)}”" for phrase in own_pairs["phrase"]))
            quotes(session.ask(profiles.leaning_reviews, trait, high=high))

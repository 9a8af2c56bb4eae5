"""How restaurants and reviewers are spread over the traits."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts import personality as charts
from dashboard.views.personality.venue import FANS, why_no_venues
from dashboard.widgets import controls
from dashboard.widgets.elements import chart, panel, table
from dashboard.wording import counted
from engine.insights.personality import profiles
from engine.personality.traits import BRAND, FAMILIES, FAMILY_NAMES, POLES

_GROUPS = {FAMILY_NAMES[family]: traits for family, traits in FAMILIES.items()}
_SCORE = (
    "50 is the average in this file. Scores allow for the stars given and the length written, and a score made from "
    "little text is pulled towards 50. One is clear of the average when its 95% range leaves 50 out."
)


def restaurants() -> None:
    covered = session.ask(profiles.coverage)
    if not covered.scored_venues:
        st.info(why_no_venues(covered), icon=":material/info:")
        return
    _histograms("venue", "restaurant", covered.scored_venues)
    venues = session.ask(profiles.venue_profiles).sort_values("fans", ascending=False)
    caption = "Sincerity joins warmth and feeling; excitement, extraversion; competence, order and planning"
    with panel("Each restaurant's brand traits", caption, help=FANS):
        number = st.column_config.NumberColumn
        columns = {"label": "Restaurant", "fans": number("Fans", format="localized")}
        columns |= {trait: number(poles.name, format="%.1f", help=_SCORE) for trait, poles in BRAND.items()}
        scores = {trait: (100 * venues[trait].astype(float)).round(1) for trait in BRAND}
        table(venues.assign(**scores), columns, name="Brand traits")


def reviewers() -> None:
    covered = session.ask(profiles.coverage)
    if not covered.reviewers:
        st.info("The file does not say who wrote each review, so there are no reviewers to profile.")
    elif not covered.scored_reviewers:
        st.info(f"A profile takes {covered.min_words} words of English, and others to compare with. Nobody has one.")
    else:
        _histograms("reviewer", "reviewer", covered.scored_reviewers)
        _one_reviewer()


def _histograms(level: profiles.Level, noun: str, n: int) -> None:
    clear = session.ask(profiles.clear_shares, level)
    for column, (family, traits) in zip(st.columns(2), _GROUPS.items(), strict=True):
        title, detail = _finding(clear[clear.index.isin(traits)], noun, n)
        about = f"{_SCORE} {FANS}" if level == "venue" else _SCORE
        with column, panel(title, f"{family}, {counted(n, noun)}{detail}", help=about):
            bins = session.ask(profiles.distributions, level, traits)
            chart(charts.histograms(bins, f"{noun}s"), f"How {noun}s are spread over the {family} traits")


def _finding(clear: pd.Series, noun: str, n: int) -> tuple[str, str]:
    if clear.empty:
        return f"Differences between {noun}s are mostly noise", ""
    if not profiles.spread_beyond_chance(clear, n):
        return f"Hardly any {noun} stands out", ": few are clear of the average on any trait"
    poles = POLES[clear.index[0]]
    title = f"{noun.capitalize()}s differ most clearly from {poles.low} to {poles.high}"
    return title, f": on that trait, {clear.iloc[0]:.0%} are clear of the average"


def _one_reviewer() -> None:
    named = session.ask(profiles.frequent_reviewers)
    with panel("One reviewer's profile is a rough guess", "Those who wrote most, under pseudonyms", help=_SCORE):
        name = controls.choose_subject(
            "Reviewer", "guest", named.index, missing="“{}” is not among those who wrote most.".format, width=280
        )
        traits, reviews, words = session.ask(profiles.reviewer_profile, named[name])
        clear = traits.index[(traits["low"] > 0.5) | (traits["high"] < 0.5)]
        chart(charts.profile(traits, clear=clear), f"The traits of {name}, with 95% ranges")
        st.caption(f"From {counted(words, 'word')} in {counted(reviews, 'review')}. Lines are 95% ranges.")

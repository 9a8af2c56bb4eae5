"""Any text as the analysis reads it: its points, its score, and what each of the lexicon's words adds."""

import pandas as pd
import streamlit as st

from dashboard import session, state
from dashboard.charts.sentiment import score_steps
from dashboard.guard import action
from dashboard.widgets import controls
from dashboard.widgets.elements import chart, panel, table
from dashboard.widgets.quotes import marked_text
from dashboard.wording import counted, plain, stars
from engine.insights.sentiment import lexicon
from engine.insights.sentiment.try_it import Tried, try_text
from engine.sentiment.opinions import SCORE_LIMIT
from engine.sentiment.review_scores import LEXICON_SHARE

OWN, ANY, AT_ODDS = "own", "any", "odd"
_TEXTS = {OWN: "My own text", ANY: "A review", AT_ODDS: "One at odds with its stars"}
EXAMPLE = "The ribs were really tender, but the fries came cold. Nobody came back to our table for half an hour."
MOST_STEPS = 40
_COLOURS = {"incident": "red", "complaint": "orange", "praise": "green"}
_ORIGINS = {"listed": "Built in", "learned": "Learned", "corrected": "Your correction"}
_FACTORS = {
    "weight": ("Word", "What the word counts on its own."),
    "negation": ("Negation", "Below 0 after “not” and the like; 0 when the praise is only wished for."),
    "degree": ("Degree", "From 0.5 after “slightly” to 2 after “extremely”."),
    "emphasis": ("Contrast", "What follows “but” outweighs what comes before it."),
    "complaint": ("Complaint", "Guests complain more sparingly than they praise, so a complaint counts more."),
    "value": ("Adds", "The product of the columns to its left."),
}


def render() -> None:
    session.require("sentiment")
    with st.container(horizontal=True, vertical_alignment="center"):
        kind = controls.segments("Read", "text", _TEXTS, label_visibility="collapsed")
        number = controls.parsed("example", int) or 0
        if kind != OWN:
            st.button(
                "Show another", icon=":material/refresh:", on_click=action(state.change), kwargs={"example": number + 1}
            )
    if kind == OWN:
        _show(st.text_area("Type or paste a review, in any language", EXAMPLE, max_chars=5000), "")
    elif (reviews := session.ask(lexicon.example_reviews, at_odds=kind == AT_ODDS)).empty:
        st.info("No review's score contradicts its stars." if kind == AT_ODDS else "No review has text to score.")
    else:
        review = reviews.iloc[number % len(reviews)]
        _show(review["text"], stars(review["rating"]))


def _show(text: str, rating: str) -> None:
    if not text.strip():
        st.info("Type a sentence or two, and see what is found in them.")
        return
    tried = session.ask(try_text, text)
    points, score = st.columns(2)
    with points:
        _points(text, tried)
    with score:
        _score(tried, rating)
    if pd.notna(tried.scores["lexicon_score"]) and len(tried.words):
        with panel("In the lexicon, each word's weight is multiplied by what surrounds it"):
            factors = {
                name: st.column_config.NumberColumn(title, help=meaning, format="%.2f")
                for name, (title, meaning) in _FACTORS.items()
            }
            listed = tried.words.assign(origin=tried.words["origin"].map(_ORIGINS))
            table(listed, {"phrase": "Words", "origin": "From", **factors}, name="Score of one text")


def _points(text: str, tried: Tried) -> None:
    n_points = tried.mentions["point"].nunique()
    with panel(f"It makes {counted(n_points, 'point')}" if n_points else "It makes no specific point"):
        marked_text(text, tried.mentions)
        for found in tried.mentions.to_dict("records"):
            theme, clause = plain(found["theme_label"]), plain(text[found["start"] : found["stop"]])
            if pd.notna(found["point"]):
                badge = f":{_COLOURS[found['kind']]}-badge[{found['point_label']}]"
                st.markdown(f"{badge} :small[{theme}, {found['confidence']:.0%} sure: “{clause}”]")
            else:
                verdict = "praised" if found["sentiment"] > 0 else "faulted" if found["sentiment"] else "mentioned"
                st.caption(f"**{theme}**, {verdict}, by one of your words: “{clause}”")
        if tried.staff:
            st.caption(f"Staff named: {plain(', '.join(tried.staff))}")


def _score(tried: Tried, rating: str) -> None:
    scores, words = tried.scores, tried.words
    caption = f"On a scale from −{SCORE_LIMIT:g} to +{SCORE_LIMIT:g}." + f" The guest gave {rating}." * bool(rating)
    with panel(f"It scores {scores['score']:+.2f}", caption):
        read = f"The reader, a network that judges each sentence, gives {scores['reader_score']:+.2f}."
        corrected = " Your corrected words count in full." * bool((words["origin"] == "corrected").any())
        if pd.isna(scores["lexicon_score"]):
            st.markdown(f"{read} The lexicon is for English and Chinese only.{corrected}")
            return
        st.markdown(
            f"{read} The lexicon gives {scores['lexicon_score']:+.2f} for {counted(len(words), 'sentiment word')}, "
            f"and makes {LEXICON_SHARE:.0%} of the score.{corrected}"
        )
        if 0 < len(words) <= MOST_STEPS:
            chart(score_steps(words), "How each word moves the lexicon's score")

"""How a review's score adds up, word by word."""

import streamlit as st

from dashboard import session, state
from dashboard.charts.sentiment import score_steps
from dashboard.guard import action
from dashboard.widgets import controls
from dashboard.widgets.elements import chart, panel, table
from dashboard.widgets.quotes import marked_text
from dashboard.wording import counted, plain, stars
from engine.insights.sentiment import lexicon
from engine.sentiment.opinions import SCORE_LIMIT

ANY, AT_ODDS, OWN = "any", "odd", "own"
_TEXTS = {ANY: "A review", AT_ODDS: "One at odds with its stars", OWN: "My own text"}
MOST_STEPS = 40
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
    with st.container(horizontal=True, vertical_alignment="center"):
        kind = controls.segments("Score", "text", _TEXTS, label_visibility="collapsed")
        number = controls.parsed("example", int) or 0
        if kind != OWN:
            st.button(
                "Show another", icon=":material/refresh:", on_click=action(state.change), kwargs={"example": number + 1}
            )
    if kind == OWN:
        example = "The ribs were really tender, but the fries weren't crisp and the service was a bit slow."
        _show(st.text_area("Any text, in English or Chinese", example, max_chars=5000), "")
    elif (reviews := session.ask(lexicon.example_reviews, at_odds=kind == AT_ODDS)).empty:
        st.info("No review's score contradicts its stars." if kind == AT_ODDS else "No review has text to score.")
    else:
        review = reviews.iloc[number % len(reviews)]
        _show(review["text"], stars(review["rating"]))


def _show(text: str, rating: str) -> None:
    scored = session.ask(lexicon.breakdown, text)
    words = scored.words
    caption = f"On a scale from −{SCORE_LIMIT:g} to +{SCORE_LIMIT:g}." + (
        f" The guest gave {rating}." if rating else ""
    )
    reading, steps = st.columns(2)
    with reading, panel(f"This text scores {scored.score:+.2f}", caption):
        marked_text(text, words.assign(start=words["phrase_start"], stop=words["end"], sentiment=words["value"]))
        with st.container(gap=None):
            for theme in scored.themes.to_dict("records"):
                verdict = "praised" if theme["sentiment"] > 0 else "faulted" if theme["sentiment"] else "mentioned"
                st.caption(f"**{plain(theme['label'])}, {verdict}:** {plain(text[theme['start'] : theme['stop']])}")
    if words.empty:
        with steps, panel("It holds no sentiment word"):
            st.caption("If one was missed, add it under “Learned words”.")
        return
    total = words["value"].sum()
    clipped = f"The scale ends at {scored.score:+g}" if abs(total) > SCORE_LIMIT else ""
    with steps, panel(f"The sum over {counted(len(words), 'sentiment word')} is {total:+.2f}", clipped):
        if len(words) <= MOST_STEPS:
            chart(score_steps(words), "How each word moves the score")
        else:
            st.caption("They are too many to draw. The table lists them all.")
    with panel("Each word's weight is multiplied by what surrounds it"):
        factors = {
            name: st.column_config.NumberColumn(title, help=meaning, format="%.2f")
            for name, (title, meaning) in _FACTORS.items()
        }
        listed = words.assign(origin=words["origin"].map(_ORIGINS))
        table(listed, {"phrase": "Words", "origin": "From", **factors}, name="Score of one text")

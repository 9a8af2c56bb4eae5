"""The words learned from these reviews, and the analyst's corrections."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.basic import bars
from dashboard.charts.style import BAD, GOOD
from dashboard.guard import action
from dashboard.widgets.elements import chart, panel, table
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from engine.errors import UserError
from engine.insights.sentiment import lexicon
from engine.sentiment.lexicon import checked_correction
from engine.sentiment.word_lists import STRENGTHS

SO_PMI = (
    "SO-PMI measures the company that a word keeps. It is above 0 when the word shares reviews with words like "
    "“delicious” more than with words like “awful”, and below 0 the other way round. The stars play no part."
)
SHOWN = 12
_NAMES = {weight: name.replace("_", " ").capitalize() for name, weight in STRENGTHS.items()}


def render() -> None:
    session.require("sentiment")
    words = session.ask(lexicon.learned_words)
    settings = session.current().settings.sentiment
    if words.empty:
        st.info(
            f"No word was learned: a word must be in {counted(settings.min_count, 'review')} in English or Chinese, "
            "and lean clearly one way. You can still correct a word, in any language."
        )
        _correct(None)
        return
    st.markdown(
        f"Beyond its built-in lists, the lexicon learned **{counted(len(words), 'word')}** from these reviews. Each "
        f"counts {settings.learned_weight:g} in the lexicon's score, where “great” counts 1. None decides a point."
    )
    _strongest(words[words["correction"].isna()])
    listing, correcting = st.columns([3, 2])
    with listing, panel("All learned words", "Select one to read it in reviews, or to correct it"):
        word = _choose(words)
    with correcting:
        _correct(word)
    if word:
        with panel(f"“{plain(word)}” in reviews"):
            quotes(session.ask(lexicon.word_quotes, word))


def _strongest(words: pd.DataFrame) -> None:
    sides = ((words["so_pmi"] < 0, "complaints", BAD), (words["so_pmi"] > 0, "praise", GOOD))
    for column, (on_side, company, colour) in zip(st.columns(2), sides, strict=True):
        some = words[on_side].head(SHOWN)
        title = f"“{plain(some['word'].iloc[0])}” goes most with" if len(some) else "No learned word goes with"
        with column, panel(f"{title} {company}", f"{counted(on_side.sum(), 'word')} on this side", help=SO_PMI):
            if len(some):
                notes = [f"in {counted(n, 'review')}" for n in some["reviews"]]
                figure = bars(some["word"], some["so_pmi"], axis="SO-PMI", number="+.1f", colours=colour, notes=notes)
                chart(figure, f"The learned words that go most with {company}")


def _choose(words: pd.DataFrame) -> str | None:
    columns = {
        "word": "Word",
        "so_pmi": st.column_config.NumberColumn("SO-PMI", help=SO_PMI, format="%+.1f"),
        "reviews": st.column_config.NumberColumn("Reviews", help="Of those that it was learned from."),
        "correction": "Your correction",
    }
    named = words.assign(correction=words["correction"].map(_name, na_action="ignore"))
    picked = table(named, columns, name="Learned words", on_select="rerun", selection_mode="single-row", key="learned")
    return next(iter(words["word"].reindex(picked.selection.rows).dropna()), None)


def _correct(word: str | None) -> None:
    edits = session.current().edits
    caption = "Any word or phrase, in any language. Scores follow, and a point that rests on its other sense goes."
    with panel("Correct a word", caption):
        with st.form(f"correction {word}", border=False):
            phrase = st.text_input("Word or phrase", word or "", placeholder="dirty fries", max_chars=80)
            weight = st.selectbox("Counts as", list(_NAMES), index=list(_NAMES).index(0), format_func=_name)
            if st.form_submit_button("Save the correction", type="primary", disabled=not session.can_edit()):
                try:
                    edits.set("lexicon", *checked_correction(phrase, weight))
                except UserError as error:
                    st.error(plain(error))
                else:
                    session.rerun_analysis()
                    st.rerun()
        for corrected, given in reversed(edits.get("lexicon").items()):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{plain(corrected)}**: {_name(given).lower()}", width="stretch")
                if session.can_edit():
                    st.button(
                        "Undo", key=f"undo {corrected}", type="tertiary", on_click=action(_undo), args=(corrected,)
                    )


def _undo(phrase: str) -> None:
    session.current().edits.remove("lexicon", phrase)
    session.rerun_analysis()


def _name(weight: float) -> str:
    return f"{_NAMES.get(weight, 'Weight')} ({weight:+g})" if weight else _NAMES[0]

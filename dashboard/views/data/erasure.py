"""The tab on which a reviewer is erased. What is searched for stays out of the URL, and so of the browser's history."""

from functools import partial
from typing import Any

import streamlit as st

from dashboard import session
from dashboard.guard import NothingToShow
from dashboard.views.data.waiting import is_busy
from dashboard.widgets.elements import confirm, panel
from dashboard.wording import counted, day, plain
from engine.analysis.analysis import Analysis
from engine.analysis.erasure import erase_reviewer
from engine.insights.reviews.reviewers import find_reviewers

_SEARCH = "reviewer to erase"
_SHOWN = 8
_OPENING_CHARACTERS = 160


def render(analysis: Analysis) -> None:
    if analysis.query("SELECT 1 FROM reviews WHERE user_id IS NOT NULL LIMIT 1").empty:
        raise NothingToShow("These files do not say who wrote each review, so no reviewer can be looked up.")
    busy = is_busy(analysis, "A reviewer can be erased")
    caption = (
        "For a guest who asks to be forgotten. Their name and every version of their reviews leave this analysis, and "
        "later additions leave them out. Your own files, and packs and reports made earlier, still hold them."
    )
    with panel("Erase a reviewer for good", caption):
        if not (wanted := st.text_input("Name or id", key=_SEARCH, icon=":material/search:").strip()):
            return
        found = find_reviewers(analysis, wanted)
        if found.empty:
            st.markdown(f"No reviewer here is called “{plain(wanted)}”.")
        for reviewer in found.head(_SHOWN).itertuples():
            _offer(analysis, reviewer, busy=busy)
        if len(found) > _SHOWN:
            st.caption(f"And {len(found) - _SHOWN:,} more. Type more of the name, or the id.")


def _offer(analysis: Analysis, reviewer: Any, *, busy: bool) -> None:
    name, reviews = plain(reviewer.name), counted(reviewer.reviews, "review")
    facts = [
        f"id {plain(reviewer.user_id)}" if reviewer.user_id != reviewer.name else "",
        reviews,
        f"last at {plain(reviewer.venue)}",
        day(reviewer.date, reviewer.date_precision),
    ]
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        cut = "…" * (len(reviewer.text) > _OPENING_CHARACTERS)
        quote = f"  \n“{plain(reviewer.text[:_OPENING_CHARACTERS])}{cut}”" if reviewer.text else ""
        st.markdown(f"**{name}** &nbsp;:gray[{' · '.join(filter(None, facts))}]{quote}", width="stretch")
        if not busy:
            question = f"Erase **{name}** and their {reviews}? It cannot be undone, and every model is fitted again."
            deed = partial(_erase, analysis, reviewer.user_id)
            confirm("Erase", question, deed, key=f"erase {reviewer.user_id}", answer="Yes, erase for good")


def _erase(analysis: Analysis, user_id: str) -> None:
    reviews = erase_reviewer(analysis.root, user_id)
    st.session_state[_SEARCH] = ""
    session.rerun_analysis()
    st.toast(f"Erased, with {counted(reviews, 'review')}.", icon=":material/check:")

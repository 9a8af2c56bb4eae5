from dataclasses import replace
from datetime import date

import streamlit as st

from dashboard import session, state
from dashboard.guard import action, permitted
from dashboard.report import spreadsheets
from dashboard.views.reviews import answer, comparison, tracking
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import heading
from dashboard.widgets.pickers import pick_any_venue
from dashboard.widgets.quotes import quotes
from dashboard.wording.answers import stand_in_note
from engine.insights.dishes import mentions
from engine.insights.reviews import answers
from engine.insights.reviews import search as reviews
from engine.insights.scope import Scope
from engine.periods import Period
from engine.questions.matching import stand_ins
from engine.questions.opening import has_index

TONES = {1: "Praise", -1: "Complaints"}
DAYS = (date(1990, 1, 1), date.today())
EXAMPLES = {
    "sitting outside": {"words": "sitting outside"},
    "vegan options": {"words": "vegan options"},
    "too noisy": {"words": "too noisy"},
    "lunch against dinner": {"words": "lunch", "versus": "dinner"},
}
HOW_TO_ASK = (
    "Name the subject plainly, in any language. Words match whole, whatever their accents.\n\n"
    '- `"service charge"` must be there as typed\n- `brunch OR breakfast` finds either\n'
    "- `terrace -rain` leaves out reviews with that word"
)

analysis = session.current()
by_meaning = has_index(analysis)
heading("Reviews")
with st.container(horizontal=True, vertical_alignment="bottom", key="asking"):
    words = controls.text("Ask", "words", placeholder="cold soup", type="search", help=HOW_TO_ASK).strip()
    versus = controls.text("Compare with", "versus", placeholder="Another question", type="search", width=220).strip()
    exact = not by_meaning or controls.toggle("Exact words", "exact", help="Every word must be there, in any order.")
with st.container(horizontal=True, vertical_alignment="bottom"):
    venue_id = pick_any_venue()
    themes = analysis.table("themes").set_index("theme")["label"].to_dict() if analysis.has("themes") else {}
    theme = controls.choose_any("Theme or occasion", "about", themes, placeholder="Any")
    offered = session.ask(mentions.offered, mentions.Selection(group=None), limit=1000) if analysis.ran("food") else []
    variants = mentions.Selection(group=None, rolled_up=True)
    families = session.ask(mentions.offered, variants, limit=1000) if offered else []
    dish = controls.choose_any("Dish", "naming", offered, placeholder="Any", help="With its variants, if it has any.")
    tone = controls.choose_any("Only", "only", TONES, widget=st.segmented_control) if theme or dish else None
    with st.popover("Stars, dates and more", icon=":material/tune:"):
        stars = controls.choose_several("Stars", "stars", [1, 2, 3, 4, 5], widget=st.pills)
        first_day = controls.day("From", "from", *DAYS)
        last_day = controls.day("To", "to", *DAYS)
        columns = session.ask(reviews.filter_columns)
        column = controls.choose_any("Another column", "column", columns, also={"values": None})
        choices = session.ask(reviews.column_values, column) if column else []
        values = controls.choose_several(
            "Is one of", "values", [*choices, *controls.asked("values")], accept_new_options=True
        )

typed = Period(first_day or date.min, last_day or date.max, literal=True) if first_day or last_day else None
filters = reviews.Search(scope=Scope.of(venue_id, typed), stars=tuple(stars), column=column, values=tuple(values))
chosen = replace(
    filters,
    theme=theme,
    dish=mentions.Selection(group=None, dish=dish, rolled_up=dish in families) if dish else None,
    tone=tone or 0,
)


def asking(search: reviews.Search, text: str) -> reviews.Search:
    return replace(search, words=text) if exact else replace(search, question=text)


def listing(search: reviews.Search) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(evidence.found_summary(search), width="stretch")
        orders = [*[reviews.BEST] * bool(search.question), *reviews.ORDERS]
        order = controls.segments("Order", "order", orders, label_visibility="collapsed")
        st.download_button(
            "Download",
            permitted(lambda: spreadsheets.to_csv(reviews.found_table(analysis, search))),
            file_name="Reviews.csv",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
    with st.container(width=900):
        evidence.pages_of(search, order=order, size=20, in_url=True)


def near_misses(search: reviews.Search, *, expanded: bool) -> None:
    if search.question and len(close := session.ask(reviews.near_misses, search)):
        with st.expander("Close, but not counted", expanded=expanded, width=900):
            st.caption("If these belong, add their wording to your question with OR.")
            quotes(close)


if stars or typed or (column and values):
    st.caption("Narrowed under “Stars, dates and more”.")
if (words or versus) and not by_meaning:
    later = "once the analysis has indexed its reviews" if analysis.running else "once this analysis is updated"
    st.caption(f":material/info: Only your very words are looked for. Search by meaning comes {later}.")
if not exact and (taken := session.ask(stand_ins, words) | session.ask(stand_ins, versus)):
    st.caption(f":material/translate: {stand_in_note(taken)}")

search = asking(chosen, words)
subject = f"“{words}”" if words else " and ".join(filter(None, (themes.get(theme), dish)))
if not subject:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Ask the first question too." if versus else "Try", width="content")
        for label, changes in () if versus else EXAMPLES.items():
            st.button(label, on_click=action(state.change), kwargs=changes)
    listing(search)
elif versus and versus != words:
    # Beside a first question the theme and the dish narrow both. Without one, they are what is compared.
    both = {subject: search, f"“{versus}”": asking(chosen if words else filters, versus)}
    comparison.render(both)
    listing(list(both.values())[controls.segments("Read", "read", dict(enumerate(both)))])
else:
    found = session.ask(answers.answer, search)
    with st.container(horizontal=True, vertical_alignment="center"):
        answer.headline(found, search)
        if words and session.can_edit():
            tracking.offer(words, exact=exact and by_meaning)
    if found.reviews >= answers.FEWEST:
        answer.figures(subject, search)
    near_misses(search, expanded=not found.reviews)
    if found.reviews:
        listing(search)

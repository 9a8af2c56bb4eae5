from datetime import date

import streamlit as st

from dashboard import session
from dashboard.guard import permitted
from dashboard.report import spreadsheets
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import heading
from dashboard.widgets.pickers import pick_any_venue
from engine.insights.dishes import mentions
from engine.insights.reviews import search as reviews
from engine.insights.scope import Scope
from engine.periods import Period

TONES = {1: "Praise", -1: "Complaints"}
DAYS = (date(1990, 1, 1), date.today())

analysis = session.current()
heading("Reviews")
with st.container(horizontal=True, vertical_alignment="bottom"):
    words = controls.text("Words", "words", placeholder="cold soup", type="search")
    venue_id = pick_any_venue()
    stars = controls.choose_several("Stars", "stars", [1, 2, 3, 4, 5], widget=st.pills)
with st.container(horizontal=True, vertical_alignment="bottom"):
    themes = analysis.table("themes").set_index("theme")["label"].to_dict() if analysis.has("themes") else {}
    theme = controls.choose_any("Theme", "about", themes, placeholder="Any")
    offered = session.ask(mentions.offered, mentions.Selection(group=None), limit=1000) if analysis.ran("food") else []
    variants = mentions.Selection(group=None, rolled_up=True)
    families = session.ask(mentions.offered, variants, limit=1000) if offered else []
    dish = controls.choose_any("Dish", "naming", offered, placeholder="Any", help="With its variants, if it has any.")
    tone = controls.choose_any("Only", "only", TONES, widget=st.segmented_control, disabled=not (theme or dish))
    with st.popover("Dates and more", icon=":material/tune:"):
        first_day = controls.day("From", "from", *DAYS)
        last_day = controls.day("To", "to", *DAYS)
        columns = session.ask(reviews.filter_columns)
        column = controls.choose_any("Another column", "column", columns, also={"values": None})
        choices = session.ask(reviews.column_values, column) if column else []
        values = controls.choose_several(
            "Is one of", "values", [*choices, *controls.asked("values")], accept_new_options=True
        )

typed = Period(first_day or date.min, last_day or date.max, literal=True) if first_day or last_day else None
search = reviews.Search(
    scope=Scope.of(venue_id, typed),
    words=words,
    stars=tuple(stars),
    theme=theme,
    dish=mentions.Selection(group=None, dish=dish, rolled_up=dish in families) if dish else None,
    tone=tone or 0,
    column=column,
    values=tuple(values),
)
with st.container(horizontal=True, vertical_alignment="center"):
    narrowed = ", narrowed under “Dates and more”" if first_day or last_day or (column and values) else ""
    st.markdown(evidence.found_summary(search) + narrowed, width="stretch")
    order = controls.segments("Order", "order", list(reviews.ORDERS), label_visibility="collapsed")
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

import streamlit as st

from dashboard import session
from dashboard.report import spreadsheets
from dashboard.widgets import evidence
from dashboard.widgets.elements import heading, pick_venue
from engine.insights.dishes import mentions
from engine.insights.reviews import search as reviews

TONES = {"Praise": 1, "Complaints": -1}

analysis = session.current()
heading("Reviews")
with st.container(horizontal=True, vertical_alignment="bottom"):
    words = st.text_input("Words", placeholder="cold soup", type="search", key="words", bind="query-params")
    venue_id = pick_venue(key="of", optional=True)
    stars = st.pills("Stars", [1, 2, 3, 4, 5], selection_mode="multi", key="stars", bind="query-params")
with st.container(horizontal=True, vertical_alignment="bottom"):
    themes = analysis.table("themes").set_index("label")["theme"] if analysis.has("themes") else {}
    theme = st.selectbox("Theme", list(themes.keys()), index=None, placeholder="Any", key="about", bind="query-params")
    offered = session.ask(mentions.offered, mentions.Scope(group=None), limit=1000) if analysis.ran("food") else []
    dish = st.selectbox("Dish", offered, index=None, placeholder="Any", key="naming", bind="query-params")
    tone = st.segmented_control("Only", list(TONES), disabled=not (theme or dish), key="only", bind="query-params")
    with st.popover("Dates and more", icon=":material/tune:"):
        first_day = st.date_input("From", None, min_value="1990-01-01", key="from", bind="query-params")
        last_day = st.date_input("To", None, min_value="1990-01-01", key="to", bind="query-params")
        columns = session.ask(reviews.filter_columns)
        column = st.selectbox("Another column", columns, index=None, key="column", bind="query-params")
        choices = session.ask(reviews.column_values, column) if column else []
        values = st.multiselect("Is one of", choices, accept_new_options=True, key="values", bind="query-params")

search = reviews.Search(
    words=words,
    venue_id=venue_id,
    stars=tuple(stars),
    theme=themes[theme] if theme else None,
    dish=dish,
    tone=TONES[tone] if tone else 0,
    first_day=first_day,
    last_day=last_day,
    column=column,
    values=tuple(values),
)
with st.container(horizontal=True, vertical_alignment="center"):
    narrowed = ", narrowed under “Dates and more”" if first_day or last_day or (column and values) else ""
    st.markdown(evidence.found_summary(search) + narrowed, width="stretch")
    order = st.segmented_control(
        "Order",
        list(reviews.ORDERS),
        default="Newest",
        required=True,
        label_visibility="collapsed",
        key="order",
        bind="query-params",
    )
    st.download_button(
        "Download",
        lambda: spreadsheets.to_csv(reviews.found_table(analysis, search)),
        file_name="Reviews.csv",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
with st.container(width=900):
    evidence.pages_of(search, order=order, size=20)

import math

import pandas as pd
import streamlit as st

from dashboard import session, spreadsheets
from dashboard.elements import heading, pick_venue
from dashboard.quotes import quotes
from dashboard.wording import counted, plain
from engine.insights import reviews

PAGE_SIZE = 20

analysis = session.current()
heading("Reviews")
with st.container(horizontal=True, vertical_alignment="bottom"):
    words = st.text_input("Words", placeholder="cold soup", type="search", key="words", bind="query-params")
    venue_id = pick_venue(key="of", optional=True)
    stars = st.pills("Stars", [1, 2, 3, 4, 5], selection_mode="multi", key="stars", bind="query-params")
    with st.popover("Other columns", icon=":material/filter_list:"):
        column = st.selectbox(
            "Column", session.ask(reviews.filter_columns), index=None, key="column", bind="query-params"
        )
        choices = session.ask(reviews.column_values, column) if column else []
        values = st.multiselect("Is one of", choices, accept_new_options=True, key="values", bind="query-params")

search = reviews.Search(words=words, venue_id=venue_id, stars=tuple(stars), column=column, values=tuple(values))
found, rating = session.ask(reviews.count_found, search)
with st.container(horizontal=True, vertical_alignment="center"):
    narrowed = f" where {plain(column)} is {plain(' or '.join(values))}" if column and values else ""
    average = f", averaging {rating:.2f} stars" if pd.notna(rating) else ""
    st.markdown(f"**{counted(found, 'review')}**{narrowed}{average}", width="stretch")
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

listing = st.container(width=900)
page = st.pagination(math.ceil(found / PAGE_SIZE), key=f"page {search} {order}") if found > PAGE_SIZE else 1
with listing:
    shown = session.ask(reviews.find, search, order=order, limit=PAGE_SIZE, skip=(page - 1) * PAGE_SIZE)
    quotes(shown, whole=True, empty="No review matches. Try fewer words or filters.")

import streamlit as st

from dashboard import session
from dashboard.elements import heading
from dashboard.sections import dishes_edit, dishes_one, dishes_overall, dishes_tastes, dishes_trends, dishes_try

heading("Dishes")
session.require("food")

tabs = {
    "Loved and let down": dishes_overall.render,
    "One dish": dishes_one.render,
    "By restaurant": dishes_overall.by_restaurant,
    "Trends": dishes_trends.render,
    "By cuisine": dishes_tastes.cuisines,
    "A guest's tastes": dishes_tastes.guest,
    "Try a sentence": dishes_try.render,
    "Edit the dishes": dishes_edit.render,
}
shown = st.tabs(list(tabs), key="tab", on_change="rerun", bind="query-params")
for tab, render in zip(shown, tabs.values(), strict=True):
    if tab.open:
        with tab:
            render()

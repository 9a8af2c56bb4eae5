import streamlit as st

from dashboard import session
from dashboard.elements import heading
from dashboard.sections import topics_edit, topics_maps, topics_model, topics_one, topics_overview

heading("Topics")
session.require("topics")
topics_overview.lead()
topics_edit.review_notice()

tabs = {
    "All topics": topics_overview.render,
    "One topic": topics_one.render,
    "By restaurant": topics_maps.venues,
    "Related topics": topics_maps.related,
    "Word map": topics_maps.words,
    "Rename and merge": topics_edit.render,
    "Number of topics": topics_model.render,
}
opened = st.tabs(list(tabs), key="tab", on_change="rerun", bind="query-params")
for tab, render in zip(opened, tabs.values(), strict=True):
    if tab.open:
        with tab:
            render()

"""For the tabs that are about the model, which the sidebar's filters cannot narrow."""

import streamlit as st

from dashboard import session


def say_so() -> None:
    if session.current().only:
        st.caption(":material/filter_list_off: The filters do not apply to this tab, which uses all the reviews.")

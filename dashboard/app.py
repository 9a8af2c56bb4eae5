"""The dashboard's entry script: sign-in, navigation, the open analysis, and the page."""

from pathlib import Path

import streamlit as st

from dashboard import guard, session, state
from dashboard.shell import filters, navigation, read_ahead, sidebar, sign_in, tour
from dashboard.widgets import evidence
from dashboard.wording import quote_markup

ASSETS = Path(__file__).with_name("assets")

# Set first: without an icon of our own, the browser would fetch the page's from Google.
st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide")
with guard.whole_run():
    sign_in.admit()
    view, page = navigation.chosen()
    st.set_page_config(page_title=f"{view.title} · Aftertaste")
    st.logo(str(ASSETS / "logo.svg"), icon_image=str(ASSETS / "icon.svg"), size="large")
    st.html(quote_markup.STYLE)
    st.html(ASSETS / "shell.css")
    scripts = "".join((ASSETS / name).read_text(encoding="utf-8") for name in ("single_click.js", "phone.js"))
    st.html(f"<script>{scripts}</script>", unsafe_allow_javascript=True)

    if unread := state.begin(view.name):
        st.warning(f"This part of the link could not be read, and is ignored: {', '.join(unread)}.")
    sidebar.render(filtered=view.filtered)
    if view.filtered:
        filters.notice()
    tour.render()
    with read_ahead.after(session.current(), session.whole()):
        page.run()
    evidence.show_asked()

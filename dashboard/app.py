"""The dashboard's entry script: navigation, the open analysis, and errors in plain words."""

from pathlib import Path

import streamlit as st

from dashboard import session
from dashboard.shell import filters, sidebar, sign_in, tour
from dashboard.shell.navigation import GROUPS, VIEWS
from dashboard.widgets import evidence
from dashboard.wording import plain, quote_markup
from engine.errors import Damaged, UserError, in_plain_words

ASSETS = Path(__file__).with_name("assets")

# Set first: without an icon of our own, the browser would fetch the page's from Google.
st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide")
sign_in.admit()
page = st.navigation(
    {
        group: [
            st.Page(
                view.script,
                title=view.title,
                icon=f":material/{view.icon}:",
                url_path=view.name,
                default=view is VIEWS[0],
            )
            for view in views
            if session.can_edit() or not view.analysts_only
        ]
        for group, views in GROUPS.items()
    },
    expanded=True,
)
st.set_page_config(page_title=f"{page.title} · Aftertaste")
st.logo(str(ASSETS / "logo.svg"), icon_image=str(ASSETS / "icon.svg"), size="large")
st.html(quote_markup.STYLE)
st.html(ASSETS / "tablet.css")

try:
    view = next(view for view in VIEWS if view.title == page.title)
    sidebar.render(filtered=view.filtered)
    if view.filtered:
        filters.notice()
    tour.render(view.name)
    page.run()
    evidence.show_asked()
    session.whole().read_ahead()
except (UserError, OSError) as error:
    st.error(plain(in_plain_words(error)), icon=":material/error:")
    if isinstance(error, Damaged) and session.can_edit():
        st.button("Repair the analysis", type="primary", on_click=session.rerun_analysis)

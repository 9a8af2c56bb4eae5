"""The pages, in their three groups."""

from typing import NamedTuple

import streamlit as st

from dashboard import session, state
from dashboard.widgets import controls


class View(NamedTuple):
    name: str  # of its folder in views/, and its path in the URL
    title: str
    icon: str
    filtered: bool = False  # whether the sidebar's filters apply
    analysts_only: bool = False  # not there in read-only mode

    @property
    def script(self) -> str:
        return f"views/{self.name}/page.py"


GROUPS = {
    "Restaurants": (
        View("overview", "Overview", "home", filtered=True),
        View("restaurants", "All restaurants", "leaderboard", filtered=True),
        View("venue", "One restaurant", "storefront", filtered=True),
        View("changes", "Needs attention", "notifications", filtered=True),
        View("reviews", "Reviews", "reviews", filtered=True),
    ),
    "Guests and text": (
        View("topics", "Topics", "forum", filtered=True),
        View("dishes", "Dishes", "ramen_dining", filtered=True),
        View("sentiment", "Themes and sentiment", "thumbs_up_down", filtered=True),
        View("personality", "Personality", "psychology"),
        View("personas", "Personas", "groups", filtered=True),
    ),
    "Lab": (
        View("recommenders", "Recommenders", "recommend"),
        View("explanations", "Explanations", "waterfall_chart"),
        View("data", "Data", "database", analysts_only=True),
    ),
}
VIEWS = tuple(view for group in GROUPS.values() for view in group)


def chosen() -> tuple[View, st.Page]:
    """The page that the URL's path names. Streamlit's own menu is hidden, because its links drop the state."""
    pages = {
        view: st.Page(view.script, title=view.title, url_path=view.name, default=view.name == state.HOME)
        for view in _allowed(VIEWS)
    }
    page = st.navigation(list(pages.values()), position="hidden")
    return next(view for view in pages if view.title == page.title), page


def menu() -> None:
    with st.container(key="navigation", gap=None):
        for group, views in GROUPS.items():
            st.caption(group)
            for view in _allowed(views):
                controls.link(view.name, view.title, icon=f":material/{view.icon}:")


def _allowed(views: tuple[View, ...]) -> list[View]:
    return [view for view in views if session.can_edit() or not view.analysts_only]

"""The pages, in their three groups."""

from typing import NamedTuple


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
        View("compare", "Side by side", "compare_arrows", filtered=True),
        View("changes", "Needs attention", "notifications", filtered=True),
        View("reviews", "Reviews", "reviews", filtered=True),
    ),
    "Guests and text": (
        View("topics", "Topics", "forum", filtered=True),
        View("dishes", "Dishes", "ramen_dining", filtered=True),
        View("sentiment", "Themes and sentiment", "thumbs_up_down", filtered=True),
        View("personality", "Personality", "psychology"),
        View("personas", "Personas", "groups"),
    ),
    "Lab": (
        View("recommenders", "Recommenders", "recommend"),
        View("explanations", "Explanations", "waterfall_chart"),
        View("data", "Data", "database", analysts_only=True),
    ),
}
VIEWS = tuple(view for group in GROUPS.values() for view in group)

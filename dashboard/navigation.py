"""The pages, in their three groups."""

from typing import NamedTuple


class View(NamedTuple):
    name: str  # of its script in views/, and its path in the URL
    title: str
    icon: str

    @property
    def script(self) -> str:
        return f"views/{self.name}.py"


GROUPS = {
    "Restaurants": (
        View("overview", "Overview", "home"),
        View("restaurants", "All restaurants", "leaderboard"),
        View("venue", "One restaurant", "storefront"),
        View("reviews", "Reviews", "reviews"),
    ),
    "Guests and text": (
        View("topics", "Topics", "forum"),
        View("dishes", "Dishes", "ramen_dining"),
        View("sentiment", "Themes and sentiment", "thumbs_up_down"),
        View("personality", "Personality", "psychology"),
    ),
    "Lab": (
        View("recommenders", "Recommenders", "recommend"),
        View("explanations", "Explanations", "waterfall_chart"),
        View("data", "Data", "database"),
    ),
}
VIEWS = tuple(view for group in GROUPS.values() for view in group)

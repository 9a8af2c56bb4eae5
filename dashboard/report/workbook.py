"""The report's figures for every restaurant, as an Excel workbook."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from dashboard.report.spreadsheets import to_excel
from engine.analysis.analysis import Analysis
from engine.clock import recent
from engine.insights.dishes import mentions
from engine.insights.findings import describe_move, findings
from engine.insights.restaurants.changes import latest_changes
from engine.insights.restaurants.venues import league, venue_labels
from engine.insights.scope import ALL, Scope, focus
from engine.insights.sentiment import priorities, themes
from engine.insights.topics import shares
from engine.periods import Period
from engine.source import Source

# Only these columns are written, which is what keeps reviewers out of the file. The pages' downloads use them too.
_RESTAURANTS = {
    "rank": "Rank",
    "label": "Restaurant",
    "estimate": "Fair rating",
    "low": "95% range from",
    "high": "95% range to",
    "rating": "Average stars",
    "reviews": "Reviews",
    "low_share": "Share with 2 stars or fewer",
    "fix": "Fix first",
    "cuisine": "Cuisine",
    "price": "Price level",
    "city": "Place",
    "own": "Mine",
    "active": "Active",
    "last_review": "Last review",
}
_THEMES = {"label": "Theme", "reviews": "Reviews", "praised": "Praise it", "faulted": "Fault it"}
_GAPS = {
    "venue": "Restaurant",
    "label": "Theme",
    "praised": "Praise it",
    "faulted": "Fault it",
    "gap": "Stars against the others",
    "cost": "Stars lost to complaints",
    "clear": "Beyond chance",
    "dates": "Dates",
}
DISHES = {
    "dish": "Dish",
    "reviews": "Reviews",
    "opinions": "Opinions",
    "liked": "Liked it",
    "estimate": "Fair share",
    "verdict": "Verdict",
}
_TOPICS = {"name": "Topic", "share": "Share of the talk", "stars": "Stars that go with it"}


def workbook(analysis: Analysis) -> bytes:
    """With "My restaurants" saved, themes, dishes and topics are of those, and then of the market."""
    venues, gaps, labels = league(analysis), priorities.recent_gaps(analysis), venue_labels(analysis)
    if gaps is not None:
        venues["fix"] = venues["venue_id"].map({key: first.label for key, first in priorities.priorities(gaps).items()})
    moves = latest_changes(analysis).moves.to_dict("records")
    sheets = {
        "Findings": pd.DataFrame(
            [(each.headline, each.evidence) for each in findings(analysis)], columns=["Finding", "Evidence"]
        ),
        "Changes": pd.DataFrame(
            [(labels[move["venue_id"]], describe_move(move)) for move in moves], columns=["Restaurant", "Change"]
        ),
        "Restaurants": _headed(venues.assign(last_review=venues["last_review"].dt.date), _RESTAURANTS),
    }
    own, period = focus(analysis), recent(analysis)
    whose = {"All": own} if own == ALL else {"Mine": own, "Market": own.rest}

    def sheet(figure: Callable[[Scope], pd.DataFrame], headings: dict[str, str], when: Period | None) -> pd.DataFrame:
        """Each row says whose reviews it counts, and of which dates."""
        return pd.concat(
            _headed(figure(scope.during(when)), headings).assign(Restaurants=name, Dates=scope.during(when).dates)
            for name, scope in whose.items()
        )

    chosen = period if analysis.only.days else None
    if analysis.ran("sentiment"):
        sheets["Themes"] = sheet(partial(themes.theme_summary, analysis), _THEMES, period)
    if gaps is not None:
        sheets["Themes by restaurant"] = themes_by_restaurant(analysis)
    if analysis.ran("food"):
        sheets["Dishes"] = sheet(
            lambda scope: listed_dishes(mentions.scores(analysis, mentions.Selection(scope=scope))), DISHES, chosen
        )
    if analysis.ran("topics"):
        sheets["Topics"] = sheet(partial(shares.prevalence, analysis), _TOPICS, chosen)
    return to_excel(sheets)


def themes_by_restaurant(source: Source) -> pd.DataFrame:
    """It needs the drivers model."""
    scope = ALL.during(recent(source))
    gaps = priorities.theme_gaps(source, scope)
    named = gaps.assign(venue=gaps["venue_id"].map(venue_labels(source)), clear=gaps["side"] != 0, dates=scope.dates)
    return _headed(named, _GAPS)


def listed_dishes(scores: pd.DataFrame) -> pd.DataFrame:
    return scores.assign(estimate=scores["estimate"].where(scores["ranked"])).round(3)


def _headed(table: pd.DataFrame, headings: dict[str, str]) -> pd.DataFrame:
    return table.filter(headings).rename(columns=headings).round(3)

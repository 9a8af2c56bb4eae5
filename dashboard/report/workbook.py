"""The report's figures for every restaurant, as an Excel workbook."""

import pandas as pd

from dashboard.report.spreadsheets import to_excel
from engine.analysis.analysis import Analysis
from engine.insights.dishes import mentions
from engine.insights.findings import describe_move, findings
from engine.insights.periods import Periods
from engine.insights.restaurants.changes import changes
from engine.insights.restaurants.venues import league
from engine.insights.sentiment import priorities, themes
from engine.insights.topics import shares

# Only these columns are written, which is what keeps reviewers out of the file.
_HEADINGS = {
    "Restaurants": {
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
    },
    "Themes": {"label": "Theme", "reviews": "Reviews", "praised": "Praise it", "faulted": "Fault it"},
    "Themes by restaurant": {
        "venue": "Restaurant",
        "label": "Theme",
        "praised": "Praise it",
        "faulted": "Fault it",
        "gap": "Stars against the others",
        "cost": "Stars lost to complaints",
    },
    "Dishes": {
        "dish": "Dish",
        "reviews": "Reviews",
        "opinions": "Opinions",
        "liked": "Share liked",
        "verdict": "Verdict",
    },
    "Topics": {"name": "Topic", "share": "Share of the talk", "stars": "Stars that go with it"},
}


def workbook(analysis: Analysis) -> bytes:
    venues, moves = league(analysis), changes(analysis, Periods()).moves.to_dict("records")
    labels = venues.set_index("venue_id")["label"]
    tables = {"Restaurants": venues}
    if analysis.ran("sentiment"):
        tables["Themes"] = themes.theme_summary(analysis)
    if analysis.ran("drivers"):
        gaps = priorities.theme_gaps(analysis)
        venues["fix"] = venues["venue_id"].map(
            {venue: first.label for venue, first in priorities.priorities(gaps).items()}
        )
        tables["Themes by restaurant"] = gaps.assign(venue=gaps["venue_id"].map(labels))
    if analysis.ran("food"):
        tables["Dishes"] = mentions.scores(analysis, mentions.FOOD)
    if analysis.ran("topics"):
        tables["Topics"] = shares.prevalence(analysis)
    sentences = {
        "Findings": pd.DataFrame(
            [(each.headline, each.evidence) for each in findings(analysis)], columns=["Finding", "Evidence"]
        ),
        "Changes": pd.DataFrame(
            [(labels[move["venue_id"]], describe_move(move, Periods())) for move in moves],
            columns=["Restaurant", "Change"],
        ),
    }
    figures = {
        name: table.filter(_HEADINGS[name]).rename(columns=_HEADINGS[name]).round(3) for name, table in tables.items()
    }
    return to_excel(sentences | figures)

"""The report's figures for every restaurant, as an Excel workbook."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from dashboard.report.edition import Edition
from dashboard.report.quotes import quotes
from dashboard.report.spreadsheets import to_excel
from dashboard.wording import actions
from engine.clock import recent
from engine.insights.dishes import mentions
from engine.insights.findings import describe_move, findings
from engine.insights.inbox import lists
from engine.insights.problems.ranking import every_share, firsts
from engine.insights.restaurants.earlier import earlier_periods
from engine.insights.restaurants.venues import league, venue_labels
from engine.insights.scope import ALL, Scope, focus
from engine.insights.sentiment import themes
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
_IN_A_PERIOD = {name: _RESTAURANTS[name] for name in ("label", "reviews", "rating", "low_share", "own")}
_INCIDENTS = {
    "venue": "Restaurant",
    "day": "Date",
    "rating": "Stars",
    "label": "Incident",
    "sure": "Clearly reported",
    "words": "The guest's words",
    "handled": "Handled",
    "note": "Note",
}
_QUOTE_WIDTH = 400
_THEMES = {"label": "Theme", "reviews": "Reviews", "praised": "Praise it", "faulted": "Fault it"}
_POINTS = {
    "venue": "Restaurant",
    "label": "Point",
    "kind": "Kind",
    "reviews": "Reviews",
    "read": "Of",
    "usual": "Share elsewhere",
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


def workbook(edition: Edition) -> bytes:
    """With "My restaurants" saved, themes, dishes and topics are of those, and then of the market."""
    analysis = edition.filtered
    venues, labels = league(analysis), venue_labels(analysis)
    venues["fix"] = venues["venue_id"].map(firsts(analysis)["problem_label"])
    moves = edition.changes.moves.to_dict("records") if edition.changes else []
    sheets = {
        "Findings": pd.DataFrame(
            [(each.headline, each.evidence) for each in findings(analysis)], columns=["Finding", "Evidence"]
        ),
        "Changes": pd.DataFrame(
            [(labels[move["venue_id"]], describe_move(move)) for move in moves], columns=["Restaurant", "Change"]
        ),
        "Restaurants": _headed(venues.assign(last_review=venues["last_review"].dt.date), _RESTAURANTS),
    }
    if edition.period:
        sheets["Periods"] = _periods(edition)
    if len(incidents := _incidents(analysis)):
        sheets["Incidents"] = incidents
    if edition.verdicts:
        sheets["Actions"] = _actions(edition)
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
    if analysis.has("points"):
        sheets["Points by restaurant"] = _points_by_restaurant(analysis)
    if analysis.ran("food"):
        sheets["Dishes"] = sheet(
            lambda scope: listed_dishes(mentions.scores(analysis, mentions.Selection(scope=scope))), DISHES, chosen
        )
    if analysis.ran("topics"):
        sheets["Topics"] = sheet(partial(shares.prevalence, analysis), _TOPICS, chosen)
    return to_excel(sheets)


def _periods(edition: Edition) -> pd.DataFrame:
    periods = {"this period": edition.period} | earlier_periods(edition.period)
    return pd.concat(
        _headed(league(edition.source, ALL.during(period)), _IN_A_PERIOD).assign(Period=name, Dates=str(period))
        for name, period in periods.items()
    ).sort_values("Restaurant", kind="stable")


def _incidents(source: Source) -> pd.DataFrame:
    found = lists.incidents(source)
    said = quotes(source, lists.incident_quotes(source, found), _QUOTE_WIDTH)
    named = found.assign(
        venue=found["venue_id"].map(venue_labels(source)),
        day=[quote.day for quote in said],
        words=[str(quote) for quote in said],
    )
    return _headed(named, _INCIDENTS)


def _actions(edition: Edition) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Restaurant": edition.label(each.action.venue_id),
            "Complaint": each.action.label,
            "From": each.action.day,
            "Note": each.action.note,
            "Verdict": actions.headline(each),
            "Evidence": f"{actions.before_and_after(each)} {actions.reasoning(each)}".strip(),
            "Dates": actions.dates(each),
        }
        for each in edition.verdicts
    )


def _points_by_restaurant(source: Source) -> pd.DataFrame:
    shares = every_share(source)
    named = shares.assign(
        venue=shares["venue_id"].map(venue_labels(source)),
        clear=shares["side"] != 0,
        dates=shares["period"].map(lambda period: Scope(period=period).dates),
    )
    return _headed(named.sort_values(["venue", "kind", "reviews"], ascending=[True, True, False]), _POINTS)


def listed_dishes(scores: pd.DataFrame) -> pd.DataFrame:
    return scores.assign(estimate=scores["estimate"].where(scores["ranked"])).round(3)


def _headed(table: pd.DataFrame, headings: dict[str, str]) -> pd.DataFrame:
    named = table.filter(headings).rename(columns=headings)
    return named.round(dict.fromkeys(named.select_dtypes("float"), 3))

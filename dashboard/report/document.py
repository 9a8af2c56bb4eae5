"""The report as one self-contained HTML file: a summary, then a page per restaurant."""

from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from dashboard import wording
from dashboard.charts.ratings import rating_over_time
from dashboard.charts.sentiment import praise_and_complaints
from dashboard.wording import problems as words
from dashboard.wording.quote_markup import SENTENCE, STYLE, quotes_html
from engine.analysis.analysis import Analysis
from engine.clock import recent
from engine.errors import UserError
from engine.insights.dishes import mentions
from engine.insights.findings import describe_move, findings
from engine.insights.problems import quotes, ranking, rivals
from engine.insights.problems.window import lately
from engine.insights.restaurants import ratings
from engine.insights.restaurants.changes import latest_changes
from engine.insights.restaurants.venues import league, standing
from engine.insights.reviews.search import quoted
from engine.insights.scope import ALL, Scope, focus
from engine.insights.sentiment import themes

MOST_VENUES = 50
_FINDINGS, _LISTED = 5, 12
_PAGE_WIDTH = 690  # pixels that fit both A4 and Letter
_LOOK = {
    "template": "none",
    "font": {"family": "system-ui, sans-serif", "size": 11, "color": "#4a4453"},
    "paper_bgcolor": "rgba(0, 0, 0, 0)",
    "plot_bgcolor": "rgba(0, 0, 0, 0)",
}


def default_venues(analysis: Analysis) -> list[str]:
    """The analyst's own restaurants; else those that the findings name; else the most reviewed."""
    venues = league(analysis).sort_values(["active", "reviews"], ascending=False)
    named = [finding.venue_id for finding in findings(analysis, _FINDINGS) if finding.venue_id]
    own = venues["venue_id"][venues["own"]].tolist()
    return list(dict.fromkeys(own or named or venues["venue_id"][:3]))[:MOST_VENUES]


def document(analysis: Analysis, venue_ids: list[str]) -> str:
    if len(venue_ids) > MOST_VENUES:
        raise UserError(f"A report has pages for at most {MOST_VENUES} restaurants. The workbook covers them all.")
    venues = league(analysis).set_index("venue_id")
    first = ranking.firsts(analysis)["problem_label"].dropna().to_dict()
    moves = {move["venue_id"]: describe_move(move) for move in latest_changes(analysis).moves.to_dict("records")}
    scope = focus(analysis)
    listed = venues[venues["own"] if scope != ALL else venues["active"]]
    if len(listed) > _LISTED:
        listed = pd.concat([listed.head(_LISTED // 2), listed.tail(_LISTED // 2)])

    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
    environment.globals.update(counted=wording.counted, known=pd.notna)
    return environment.get_template("report.html").render(
        name=analysis.name,
        invented=analysis.manifest.invented,
        filtered=bool(analysis.only),
        own=scope != ALL,
        totals=ratings.totals(analysis, scope),
        market=ratings.totals(analysis, scope.rest),
        recent=ALL.during(recent(analysis)).dates,
        findings=[(finding, _quotes(analysis, finding.quotes, 150)) for finding in findings(analysis, _FINDINGS)],
        trend=_trend(analysis, scope),
        listed=listed.reset_index().to_dict("records") if len(venues) > 1 else [],
        whole=len(listed) == len(venues),
        first=first,
        pages=[
            _page(analysis, venue_id, venues) | {"move": moves.get(venue_id)}
            for venue_id in venue_ids
            if venue_id in venues.index
        ],
        quote_style=Markup(STYLE.read_text(encoding="utf-8")),
        plotly=Markup(get_plotlyjs()),
    )


def _page(analysis: Analysis, venue_id: str, venues: pd.DataFrame) -> dict[str, Any]:
    scope, recently = Scope.of(venue_id), Scope.of(venue_id, recent(analysis))
    page: dict[str, Any] = {
        "standing": standing(venues.loc[venue_id], venues["rank"].count()),
        "venue": venues.loc[venue_id].to_dict(),
        "totals": ratings.totals(analysis, scope),
        "trend": _trend(analysis, scope),
    }
    judged = lately(analysis, scope)
    for first in ranking.problems(analysis, judged, 1):
        marks = quotes.quotes_for(analysis, [first])[0]
        why = f"{words.in_full(first)} In reviews of {judged.dates}."
        page |= {"first": first, "why": why, "quotes": _quotes(analysis, marks, SENTENCE)}
    if others := rivals.rivals(analysis, venue_id):
        gaps = rivals.differences(analysis, judged, Scope(tuple(others), judged.period))
        page |= {"rivals": venues["label"][others].tolist(), "beaten": ", ".join(gaps["label"][~gaps["better"]][:2])}
    if analysis.ran("sentiment") and len(summary := themes.theme_summary(analysis, recently)):
        page |= {"themes_title": "Praise and complaints", "themes": _figure(praise_and_complaints(summary), 0.5, 260)}
    if analysis.ran("food"):
        scored = mentions.scores(analysis, mentions.FOOD.at(venue_id))
        page["dishes"] = [end.to_dict("records") for end in mentions.ends(scored, limit=3)]
    return page


def _trend(analysis: Analysis, scope: Scope) -> dict[str, Any] | None:
    grain = ratings.time_grain(analysis, scope)
    periods = ratings.over_time(analysis, grain, scope)
    return _figure(rating_over_time(periods, grain), 1, 180) | {"grain": grain} if len(periods) > 1 else None


def _figure(figure: go.Figure, share: float, height: int) -> dict[str, Any]:
    """Sized for paper. The JSON goes into an attribute, where the template escapes it."""
    figure.update_layout(_LOOK, width=int(_PAGE_WIDTH * share) - 10, height=height)
    figure.update_yaxes(automargin=True, title_standoff=8)
    return {"json": figure.to_json(), "height": height}


def _quotes(analysis: Analysis, marks: pd.DataFrame, length: int) -> Markup:
    rows = list(dict.fromkeys(marks["row"].tolist()))
    return Markup(quotes_html(quoted(analysis, rows), marks, length) if rows else "")

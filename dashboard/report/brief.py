"""One restaurant on one printed page. Every part has a limit, so that the page holds them all."""

from typing import Any

from dashboard.report import sentences
from dashboard.report.edition import Edition
from dashboard.report.quotes import quotes
from dashboard.report.trend import trend
from dashboard.wording.periods import stars_headline
from engine.insights.dishes import mentions
from engine.insights.findings.moves import describe_move
from engine.insights.inbox.lists import incident_quotes
from engine.insights.problems.particulars import particulars
from engine.insights.problems.quotes import quotes_for
from engine.insights.problems.ranking import SHOWN, also_raised, loved_for, problems
from engine.insights.problems.remarks import remarks
from engine.insights.problems.staff import staff
from engine.insights.restaurants.venues import standing

_INCIDENTS, _ACTIONS, _STAFF, _MORE_PROBLEMS = 2, 2, 3, 4
_QUOTE_WIDTH, _WIDE_QUOTE_WIDTH = 125, 150


def brief(edition: Edition) -> dict[str, Any]:
    """What brief.html shows of an edition about one restaurant. News takes its room from the quotes."""
    source, judged, venue = edition.source, edition.judged, edition.venues.loc[edition.scope.venue_id]
    incidents, incident_scope = edition.incidents
    shown = incidents.head(_INCIDENTS)
    verdicts = edition.verdicts[: 1 if len(shown) else _ACTIONS]
    news = len(shown) + len(verdicts) + len(edition.moves)
    worst, loved = problems(source, judged, SHOWN + _MORE_PROBLEMS), loved_for(source, judged)
    reported = quotes(source, incident_quotes(source, shown), _WIDE_QUOTE_WIDTH)
    return {
        "density": "crowded" if news > 1 else "usual" if news else "roomy",
        "venue": venue,
        "always": sentences.over_all_dates(edition),
        "standing": standing(venue, edition.venues["rank"].count()),
        "dates": edition.scope.dates,
        "headline": stars_headline(edition.totals, edition.earlier),
        "columns": sentences.side_by_side(edition),
        "trend": trend(edition),
        "moves": [describe_move(move) for move in edition.moves],
        "incidents": incidents,
        "incident_dates": incident_scope.dates,
        "reports": list(zip(shown.itertuples(), reported, strict=True)),
        "read": source.has("points"),
        "judged_dates": judged.dates,
        "problems": [
            (
                found,
                sentences.point_in_full(edition, found),
                particulars(source, found, 3),
                quotes(source, marks[: 1 if news > 2 else 2], _QUOTE_WIDTH),
            )
            for found, marks in zip(worst, quotes_for(source, worst[:SHOWN]), strict=False)
        ],
        "also": [f"{each.label.lower()} ({each.reviews:,})" for each in also_raised(worst) if news < 3],
        "remarks": [
            (remark, quotes(source, remark.marks[:1], _WIDE_QUOTE_WIDTH))
            for remark in (remarks(source, judged, 1) if worst else ())
        ],
        "loved": loved,
        "praise": [
            quote
            for marks in quotes_for(source, loved[: 1 if news else 2], 1)
            for quote in quotes(source, marks, _QUOTE_WIDTH)
        ],
        "staff": list(staff(source, judged).head(_STAFF).itertuples()),
        **_dishes(edition),
        "verdicts": verdicts,
    }


def _dishes(edition: Edition) -> dict[str, Any]:
    """The best and the worst of those that differ from its others beyond chance."""
    if edition.dishes is None:
        return {"dishes": []}
    scored, scope = edition.dishes
    return {"dishes": [dish for dish in mentions.standouts(scored) if dish is not None], "dish_dates": scope.dates}

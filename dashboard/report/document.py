"""The report as one HTML file without scripts: a summary, a page per restaurant, or both."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from dashboard import wording
from dashboard.report import sentences
from dashboard.report.brief import brief
from dashboard.report.edition import Edition
from dashboard.report.quotes import line, quotes
from dashboard.report.trend import trend
from dashboard.wording import actions, problems
from dashboard.wording.periods import stars_headline
from engine.errors import UserError
from engine.insights.findings import findings
from engine.insights.problems.ranking import firsts
from engine.insights.restaurants.venues import league
from engine.source import Source

MOST_VENUES = 50
_FINDINGS, _LISTED, _QUOTE_WIDTH = 5, 12, 150


def default_venues(source: Source) -> list[str]:
    """The analyst's own restaurants; else those that the findings name; else the most reviewed."""
    venues = league(source).sort_values(["active", "reviews"], ascending=False)
    own = venues["venue_id"][venues["own"]].tolist()
    named = own or [finding.venue_id for finding in findings(source, _FINDINGS) if finding.venue_id]
    return list(dict.fromkeys(named or venues["venue_id"][:3]))[:MOST_VENUES]


def document(edition: Edition, venue_ids: Sequence[str], *, summary: bool = True) -> str:
    """Without the summary, a page names no other restaurant, and can go to its manager."""
    if len(venue_ids) > MOST_VENUES:
        raise UserError(f"A report has pages for at most {MOST_VENUES} restaurants. The workbook covers them all.")
    for venue_id in venue_ids:
        if venue_id not in edition.venues.index:
            raise UserError(f"The filters and the screening leave no review of the restaurant “{venue_id}”.")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["line"] = line
    environment.globals.update(counted=wording.counted, known=pd.notna, say=sentences, point=problems, action=actions)
    alone = not summary and len(venue_ids) == 1
    return environment.get_template("report.html").render(
        title=edition.label(venue_ids[0]) if alone else edition.source.name,
        caveats=" ".join(edition.caveats),
        summary=_summary(edition) if summary else None,
        pages=[brief(edition.at(venue_id)) for venue_id in dict.fromkeys(venue_ids)],
    )


def _summary(edition: Edition) -> dict[str, Any]:
    """Its findings and its table are those of the pages, filtered to the period if one was chosen."""
    filtered = edition.filtered
    venues = league(filtered).set_index("venue_id").join(firsts(filtered)[["problem_label"]])
    listed = venues[venues["active"] if edition.is_everyone else edition.scope.holds(venues.index.to_series())]
    cut = len(listed) > _LISTED
    return {
        "subject": edition.subject,
        "always": sentences.over_all_dates(edition),
        "dates": edition.scope.dates,
        "headline": stars_headline(edition.totals, edition.earlier),
        "columns": sentences.side_by_side(edition),
        "trend": trend(edition),
        "findings": [
            (finding, quotes(filtered, finding.quotes, _QUOTE_WIDTH)[:1])
            for finding in (findings(filtered, _FINDINGS) if len(venues) else ())
        ],
        "listed": [*(pd.concat([listed.head(_LISTED // 2), listed.tail(_LISTED // 2)]) if cut else listed).itertuples()]
        * (len(venues) > 1),
        "cut": cut,
        "ranked_on": edition.scope.dates if edition.chosen else "all dates",
    }

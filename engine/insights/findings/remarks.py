"""Findings of what guests fault and praise."""

from collections.abc import Iterator
from typing import Literal

import pandas as pd

from engine.insights.dishes import mentions
from engine.insights.dishes.mentions import Selection
from engine.insights.findings.finding import CANDIDATES, Finding, Kind, counts_of, dated
from engine.insights.problems.quotes import quotes_for
from engine.insights.problems.ranking import fix_first, loved_for
from engine.insights.problems.shares import PointShare
from engine.insights.problems.window import lately
from engine.insights.restaurants.ratings import totals
from engine.insights.reviews.search import Search, clearest
from engine.insights.scope import Scope
from engine.source import Source


def biggest_problem(source: Source, scope: Scope, where: str) -> Iterator[Finding]:
    if first := fix_first(source, lately(source, scope)):
        headline = "Fix first" if scope.venue_id else f"The biggest problem{where or ' over all restaurants'}"
        yield _of_point(source, "problem", -1, f"{headline}: {first.label.lower()}", first, where)


def praise(source: Source, scope: Scope) -> Iterator[Finding]:
    for first in loved_for(source, lately(source, scope), 1) if scope.venue_id else ():
        yield _of_point(source, "praise", 1, f"It is loved for: {first.label.lower()}", first, "")


def _of_point(
    source: Source, kind: Kind, tone: Literal[-1, 1], headline: str, found: PointShare, where: str
) -> Finding:
    return Finding(
        kind=kind,
        tone=tone,
        headline=headline,
        evidence=counts_of(found),
        venue_id=found.scope.venue_id,
        own=bool(where),
        behind=found.evidence,
        quotes=quotes_for(source, [found], CANDIDATES)[0],
    )


def notable_dishes(source: Source, scope: Scope, where: str) -> Iterator[Finding]:
    if not source.has("dish_mentions"):
        return
    scored = mentions.scores(source, Selection(scope=scope))
    average = (scored["liked"] * scored["opinions"]).sum() / max(scored["opinions"].sum(), 1)
    dates = dated(totals(source, scope).dates)
    notable: list[tuple[Kind, Literal[-1, 1], str, pd.Series | None]] = [
        ("dish", -1, "Popular, but it disappoints", mentions.let_down(scored)),
        ("favourite", 1, "The dish that pleases most", mentions.favourite(scored)),
    ]
    for kind, tone, headline, dish in notable:
        if dish is not None:
            yield Finding(
                kind=kind,
                tone=tone,
                headline=f"{headline}: {dish['dish']}",
                evidence=f"{dish['liked']:.0%} of {dish['opinions']:,} opinions{where}{dates} are praise, "
                f"against {average:.0%} for all dishes.",
                venue_id=scope.venue_id,
                dish=dish["dish"],
                own=bool(where),
                quotes=clearest(source, Search(scope=scope, dish=Selection(dish=dish["dish"]), tone=tone)),
            )

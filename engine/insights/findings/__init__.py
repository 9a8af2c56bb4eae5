"""The findings that matter most in the data, as plain sentences with their evidence."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import get_args

from engine.insights.findings.finding import Finding, Kind
from engine.insights.findings.guests import fakes, personas
from engine.insights.findings.incidents import gravest_incident
from engine.insights.findings.moves import describe_move, move_quote, reviews_behind, slips_and_rises
from engine.insights.findings.remarks import biggest_problem, notable_dishes, praise
from engine.insights.findings.standing import average_stars, best, laggard
from engine.insights.restaurants.venues import league
from engine.insights.scope import ALL, Scope, focus
from engine.source import Source

__all__ = ["Finding", "describe_move", "findings", "move_quote", "reviews_behind"]


def findings(source: Source, limit: int | None = None) -> list[Finding]:
    """At most one of each kind, in the order of `Kind`: harm, then news, then standing facts.

    If the analyst named their own restaurants, every finding and quote is about those, and the others are the market.
    None is about an inactive restaurant, and no review is quoted twice.
    With a `limit`, those that could not be among the first are not looked for.
    """
    scope, table = focus(source), league(source).set_index("venue_id")
    if len(table) == 1:
        scope = Scope.of(table.index[0])
    venues, n_ranked = table[scope.holds(table.index.to_series()) & table["active"]], int(table["rank"].count())
    where = " at your restaurants" if scope != ALL and len(table) > 1 else ""
    searches: dict[Kind, Callable[[], Iterable[Finding]]] = {  # under the first kind that each can find
        "incident": lambda: gravest_incident(source, venues),
        "drop": lambda: slips_and_rises(source, venues),
        "dish": lambda: notable_dishes(source, scope, where),
        "fakes": lambda: fakes(source, scope, where),
        "laggard": lambda: laggard(source, venues, n_ranked),
        "problem": lambda: biggest_problem(source, scope, where),
        "personas": lambda: personas(source, scope, where),
        "best": lambda: best(source, venues, n_ranked),
        "praise": lambda: praise(source, scope),
        "stars": lambda: average_stars(source, scope, where),
    }
    found: list[Finding] = []
    rank = get_args(Kind).index
    for kind, search in searches.items():
        if limit is None or sum(rank(finding.kind) < rank(kind) for finding in found) < limit:
            found += search()
    found = sorted(found, key=lambda finding: rank(finding.kind))[:limit]
    quoted: list[int] = []
    for place, finding in enumerate(found):
        rows = finding.quotes["row"]
        fresh = rows[~rows.isin(quoted)][:1].tolist()
        found[place] = replace(finding, quotes=finding.quotes[rows.isin(fresh)])
        quoted += fresh
    return found

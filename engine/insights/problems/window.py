"""The dates on which a restaurant is judged: the last 12 months, or more if those hold too few reviews."""

import pandas as pd

from engine.clock import RECENT_MONTHS, clock, recent
from engine.insights.problems.tallies import COMPLAINING, READ, tally
from engine.insights.scope import Scope
from engine.periods import Period
from engine.source import Source

MONTHS = (RECENT_MONTHS, 24, 36, 60)
FEWEST_REVIEWS, FEWEST_COMPLAINING = 50, 15
PLENTY = 150  # of reviews: with so many and few complaints, there is little to find


def lately(source: Source, scope: Scope) -> Scope:
    """These restaurants, taken together, over the shortest window that has enough reviews; else over all dates.

    A period chosen by the filter is never widened.
    """
    if not source.has("points"):
        return scope.during(recent(source))
    found = _windows(source, scope.during(None), "''")
    return scope.during(next(iter(found)) if found else source.only.days)


def windows(source: Source, among: Scope) -> list[Scope]:
    """Each of these restaurants that has reviews with words, grouped by what `lately` gives for it alone."""
    found = _windows(source, among.during(None), "venue_id")
    return [Scope(tuple(venue_ids), period) for period, venue_ids in found.items()]


def _windows(source: Source, scope: Scope, by: str) -> dict[Period | None, list[str]]:
    now = clock(source)
    periods = [now.last(months=months) for months in MONTHS] if now and now.recent and not now.chosen else []
    counts = [
        f"sum(reviews) FILTER (point = '{point}' AND {period.condition})"
        for period in periods
        for point in (READ, COMPLAINING)
    ]
    enough = " ".join(
        f"WHEN {read} >= {PLENTY} OR {read} >= {FEWEST_REVIEWS} AND {complaining} >= {FEWEST_COMPLAINING} THEN {place}"
        for place, (read, complaining) in enumerate(zip(counts[::2], counts[1::2], strict=True))
    )
    found: pd.DataFrame = tally(
        source,
        scope,
        f"""
        SELECT {by} AS venue_id, CASE WHEN false THEN 0 {enough} ELSE {len(periods)} END AS place
        FROM tallies WHERE point IN ('{READ}', '{COMPLAINING}') GROUP BY 1 ORDER BY 1
        """,
    )
    widest = now.recent if now and now.chosen else None
    grouped = found.groupby("place")["venue_id"].agg(list)
    return {[*periods, widest][int(place)]: venue_ids for place, venue_ids in zip(grouped.index, grouped, strict=True)}

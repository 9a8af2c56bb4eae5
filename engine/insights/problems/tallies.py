"""Counts of the reviews that make each point, by restaurant and day.

A review counts once for each point that it makes, whatever else it says: praise cancels no complaint.
"""

import pandas as pd

from engine.insights.scope import Scope
from engine.insights.sentiment.points import SURE
from engine.source import Source

TABLE = "point_totals"
READ, COMPLAINING = "(read)", "(complaining)"  # in place of a point: all reviews with words, and those with a complaint

# A point that gives no reason, and the themes whose other complaints do.
VAGUE = {"food_poor": ("food", "portions"), "service_poor": ("service", "wait", "accuracy")}

_FAMILY = " ".join(f"WHEN theme IN {themes} THEN '{point}'" for point, themes in VAGUE.items())
_UPSET = "CASE WHEN rating IS NULL THEN 0.7 ELSE least(1, 1.5 - rating / 4) END"  # 1 up to two stars, 0.25 at five

# `weight` is the reader's confidence squared, times how upset the guest was. A vague point weighs nothing in a review
# that also gives a reason, and the price half, since a meal that went wrong is never worth it. Weights are whole
# thousandths, whose sums come out the same in any order.
TALLIES = f"""
    WITH placed AS MATERIALIZED (
        SELECT row, venue_id, date::DATE AS date, date_precision, rating FROM kept
        WHERE headline IS NOT NULL OR row IN (SELECT row FROM text_lengths)
    ), made AS MATERIALIZED (
        SELECT row, point, kind, CASE WHEN kind != 'praise' THEN CASE {_FAMILY} END END AS family, confidence
        FROM (
            SELECT row, point::VARCHAR AS point, max(confidence) AS confidence
            FROM points SEMI JOIN placed USING (row) GROUP BY ALL
        ) JOIN point_catalogue USING (point) WHERE kind = 'incident' OR theme IN (SELECT theme FROM themes)
    ), reasons AS (
        SELECT row, unnest([family, 'overpriced']) AS point, unnest([0, 0.5]) AS discount FROM made
        WHERE kind != 'praise' AND point NOT IN {(*VAGUE, "overpriced")} AND confidence >= {SURE}
    ), lines AS (
        SELECT row, point, kind, confidence, discount FROM made
        LEFT JOIN (SELECT DISTINCT * FROM reasons) USING (row, point)
        UNION ALL BY NAME SELECT row, '{READ}' AS point FROM placed
        UNION ALL BY NAME
        SELECT DISTINCT row, '{COMPLAINING}' AS point FROM made WHERE kind != 'praise' AND confidence >= {SURE}
    )
    SELECT venue_id, date, date_precision, point, count(*)::INT AS reviews,
        (count(*) FILTER (confidence >= {SURE}))::INT AS sure, count(rating)::INT AS rated,
        coalesce(sum(round(100 * rating)::INT), 0)::INT AS centistars,
        sum(if(kind != 'praise', round(1000 * confidence ** 2 * {_UPSET} * coalesce(discount, 1)), 0))::INT AS weight
    FROM lines JOIN placed USING (row) GROUP BY ALL
"""


def tally(source: Source, scope: Scope, sql: str, /, **parameters: object) -> pd.DataFrame:
    """Run SQL that reads `tallies`, the lines of TALLIES in this scope. Without a filter, those are stored."""
    if source.has(TABLE) and not source.only:
        condition, bound = scope.condition
        return source.query(f"WITH tallies AS (FROM {TABLE} WHERE {condition}) FROM ({sql})", **parameters, **bound)
    return scope.query(source, f"WITH tallies AS ({TALLIES}) FROM ({sql})", **parameters)

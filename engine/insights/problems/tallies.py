"""Counts of the reviews that make each point, by restaurant and day.

A review counts once for each point that it makes, whatever else it says: praise cancels no complaint.
"""

import pandas as pd

from engine.insights.scope import Scope
from engine.insights.sentiment.points import CERTAIN, SURE
from engine.sentiment.incidents import COUNTS
from engine.source import Source

TABLE, KEPT_TOTALS = "point_totals", "kept_totals"  # the second is a view of it, narrowed as `kept` is
READ, COMPLAINING = "(read)", "(complaining)"  # in place of a point: all reviews with words, and those with a complaint

# A point that gives no reason, and the themes whose other complaints do.
VAGUE = {"food_poor": ("food", "portions"), "service_poor": ("service", "wait", "accuracy")}

_FAMILY = " ".join(f"WHEN theme IN {themes} THEN '{point}'" for point, themes in VAGUE.items())
_UPSET = "CASE WHEN rating IS NULL THEN 0.7 ELSE least(1, 1.5 - rating / 4) END"  # 1 up to two stars, 0.25 at five

_PRICE = 0.7  # what "Too expensive" weighs: a meal that went wrong for any reason is also not worth its price

# A complaint's `weight` is the reader's confidence squared, times how upset the guest was, times the root of its share
# of that review's complaints. A vague one weighs nothing in a review that also gives a reason. Weights are whole
# thousandths, whose sums come out the same in any order. It takes more to be `sure` of a happy guest's complaint.
TALLIES = f"""
    WITH placed AS MATERIALIZED (
        SELECT row, venue_id, date::DATE AS date, date_precision, rating FROM kept
        WHERE headline IS NOT NULL OR row IN (SELECT row FROM text_lengths)
    ), made AS MATERIALIZED (
        SELECT row, point, kind != 'praise' AS faults, CASE {_FAMILY} END AS family, confidence, stress FROM (
            SELECT row, point::VARCHAR AS point, max(confidence) AS confidence,
                sum((1000 * confidence ** 2)::INT) AS stress
            FROM points JOIN placed USING (row) WHERE {COUNTS} GROUP BY ALL
        ) JOIN point_catalogue USING (point) WHERE kind = 'incident' OR theme IN (SELECT theme FROM themes)
    ), complaining AS MATERIALIZED (
        SELECT row, sum(stress) AS all_stress, bool_or(confidence >= {SURE}) AS surely,
            list(family) FILTER (point != family AND confidence >= {SURE}) AS explained
        FROM made WHERE faults GROUP BY row
    ), lines AS (
        SELECT row, point, confidence, faults, CASE WHEN faults AND NOT coalesce(list_contains(explained, point), false)
            THEN confidence ** 2 * sqrt(stress / all_stress) * if(point = 'overpriced', {_PRICE}, 1) END AS weight
        FROM made LEFT JOIN complaining USING (row)
        UNION ALL BY NAME SELECT row, '{READ}' AS point FROM placed
        UNION ALL BY NAME SELECT row, '{COMPLAINING}' AS point FROM complaining WHERE surely
    )
    SELECT venue_id, date, date_precision, point, count(*)::INT AS reviews,
        (count(*) FILTER (confidence >= if(faults AND rating > 3, {CERTAIN}, {SURE})))::INT AS sure,
        count(rating)::INT AS rated,
        coalesce(sum((100 * rating)::INT), 0)::INT AS centistars,
        coalesce(sum((1000 * weight * {_UPSET})::INT), 0)::INT AS weight
    FROM lines JOIN placed USING (row) GROUP BY ALL
"""


def tally(source: Source, scope: Scope, sql: str, /, **parameters: object) -> pd.DataFrame:
    """Run SQL that reads `tallies`, the lines of TALLIES in this scope.

    The stored ones serve only where they are sure to equal the evidence: with no update pending, and no filter by
    source, which they do not tell apart.
    """
    stored = not source.only.sources and source.has(TABLE) and source.up_to_date("totals")
    lines = f"FROM {KEPT_TOTALS}" if stored else TALLIES
    return scope.query(source, f"WITH tallies AS ({lines}) FROM ({sql})", **parameters)

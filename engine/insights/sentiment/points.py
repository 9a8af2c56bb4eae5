"""Statistics of the points. A review counts once for each point that it makes."""

import pandas as pd

from engine.insights.scope import Scope
from engine.sentiment import point_corrections
from engine.sentiment.incidents import COUNTS
from engine.source import Source

SURE, _SURER, CERTAIN = 0.8, 0.95, 0.99  # confidences
_SHORTEST, _LONGEST = 45, 200  # characters of a sentence that reads well alone


def point_summary(source: Source, scope: Scope) -> pd.DataFrame:
    """A row per point that a review makes, in themes that are not hidden, the commonest first.

    Columns: `point`, `kind`, `theme`, `label`, `reviews` and their mean `rating`.
    """
    return scope.query(
        source,
        f"""
        SELECT * FROM point_catalogue SEMI JOIN themes USING (theme) JOIN (
            SELECT point, count(*) AS reviews, avg(rating) AS rating
            FROM (SELECT DISTINCT row, point, rating FROM points JOIN kept USING (row) WHERE {COUNTS}) GROUP BY point
        ) USING (point) ORDER BY reviews DESC, point
        """,
    )


def point_quotes(source: Source, scope: Scope, point: str, *, limit: int = 5, skip: int = 0) -> pd.DataFrame:
    """A clause from each review that makes the point, as marks: `row`, `field`, `start`, `stop`, `point`, `sentiment`,
    with its `confidence`, whether it `agrees` with the stars, and `sentence_start` and `sentence_stop`.

    First come those that the reader is surest of and that agree with the stars, then whole sentences that can be read
    alone, and among them the newest.
    """
    return scope.query(
        source,
        f"""
        SELECT row, field, start, stop, point, sentiment, confidence, agrees, sentence_start, sentence_stop FROM (
            SELECT *, if(kind = 'praise', 1, -1) AS sentiment, sentence_stop - sentence_start AS length,
                coalesce((kind = 'praise') = (rating > 3), true) AS agrees,
                (confidence >= {SURE})::INT + (confidence >= {_SURER})::INT + agrees::INT AS trust,
                field = 'text' AND length BETWEEN {_SHORTEST} AND {_LONGEST} AS readable
            FROM points JOIN point_catalogue USING (point) JOIN (SELECT row, date, rating FROM kept) USING (row)
            WHERE point = $point AND {COUNTS}
        )
        QUALIFY 1 = row_number()
            OVER (PARTITION BY row ORDER BY trust DESC, readable DESC, confidence DESC, field, start)
        ORDER BY trust DESC, readable DESC, least(confidence, {CERTAIN}) DESC, least(length, {_SHORTEST}) DESC,
            date DESC NULLS LAST, row
        LIMIT $most OFFSET $skip
        """,
        point=point,
        most=limit,
        skip=skip,
    )


def corrections_made(source: Source) -> list[point_corrections.Correction]:
    """The newest first."""
    return point_corrections.corrections(source)[::-1]

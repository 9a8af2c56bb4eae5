"""Statistics of the points. A review counts once for each point that it makes."""

import pandas as pd

from engine.insights.scope import Scope
from engine.insights.sentiment.themes import READABLE, STARS_AGREE
from engine.sentiment import point_corrections
from engine.source import Source

SURE = 0.8  # the confidence from which the newest quote comes first


def point_summary(source: Source, scope: Scope) -> pd.DataFrame:
    """A row per point that a review makes, in themes that are not hidden, the commonest first.

    Columns: `point`, `kind`, `theme`, `label`, `reviews` and their mean `rating`.
    """
    return scope.query(
        source,
        """
        SELECT * FROM point_catalogue SEMI JOIN themes USING (theme) JOIN (
            SELECT point, count(*) AS reviews, avg(rating) AS rating
            FROM (SELECT DISTINCT row, point FROM points) JOIN kept USING (row) GROUP BY point
        ) USING (point) ORDER BY reviews DESC, point
        """,
    )


def point_quotes(source: Source, scope: Scope, point: str, *, limit: int = 5, skip: int = 0) -> pd.DataFrame:
    """A clause from each review that makes the point: `row`, `field`, `start`, `stop`, `point`, `sentiment`.

    Those that agree with the stars and that the reader is surest of come first, and among them the newest.
    """
    return scope.query(
        source,
        f"""
        SELECT row, field, start, stop, point, if(kind = 'praise', 1, -1) AS sentiment
        FROM points JOIN point_catalogue USING (point) JOIN (SELECT row, date, rating FROM kept) USING (row)
        WHERE point = $point
        QUALIFY row_number() OVER (PARTITION BY row ORDER BY confidence DESC, field, start) = 1
        ORDER BY {STARS_AGREE} DESC, least(confidence, $sure) DESC, {READABLE} DESC, date DESC NULLS LAST, row
        LIMIT $most OFFSET $skip
        """,
        point=point,
        sure=SURE,
        most=limit,
        skip=skip,
    )


def corrections_made(source: Source) -> list[point_corrections.Correction]:
    """The newest first."""
    return point_corrections.corrections(source)[::-1]

"""Reviews that need a person today: incidents, and low stars that nobody answered."""

from typing import Literal

import pandas as pd

from engine.insights.restaurants.ratings import LOW_STARS
from engine.insights.scope import ALL, Scope
from engine.source import Source

Kind = Literal["incident", "illness", "unanswered"]  # illness is among the incidents

# The incidents, from the gravest: what may endanger a life comes before what may endanger the restaurant's name.
SEVERITY = (
    "allergen",
    "violence",
    "illness",
    "injury",
    "unsafe_food",
    "foreign_object",
    "discrimination",
    "pests",
    "theft",
)
RECENT_DAYS = 90
_INCIDENTS = f"""
    SELECT row, field, start, stop, -1 AS sentiment, point, theme, list_position({list(SEVERITY)}, point) AS rank
    FROM points JOIN point_catalogue USING (point) WHERE kind = 'incident'
"""
# An analysis of format 1 has no points until it is updated. Its words misread too many happy reviews ("sick sushi").
_TAGGED_BY_WORDS = f"""
    SELECT row, 'text' AS field, start, stop, sentiment, NULL::VARCHAR AS point, theme,
        (theme != 'illness')::INT AS rank
    FROM theme_mentions JOIN review_sentiment USING (row) JOIN (SELECT row, rating FROM kept) USING (row)
    WHERE theme IN ('illness', 'cleanliness') AND sentiment < 0
        AND coalesce(rating <= if(theme = 'illness', 3, {LOW_STARS}), score < 0)
"""
_UNANSWERED = f"""
    SELECT row, 'text' AS field, 0 AS start, 0 AS stop, 0 AS sentiment, NULL::VARCHAR AS point, 0 AS rank
    FROM kept WHERE rating <= {LOW_STARS} AND reply IS NULL
"""


def marks_sql(source: Source, kind: Kind) -> str:
    """A subquery of `row`, `field`, `start`, `stop`, `sentiment`, `point` and `rank`, the lowest being the gravest."""
    incidents = _INCIDENTS if source.has("points") else _TAGGED_BY_WORDS
    queries = {"incident": incidents, "illness": f"{incidents} AND theme = 'illness'", "unanswered": _UNANSWERED}
    return f"({queries[kind]})"


def available(source: Source) -> list[Kind]:
    """A file without any reply says nothing about which reviews were answered."""
    themes: list[Kind] = ["incident", "illness"] if source.has("theme_mentions") else []
    has_replies = source.query("SELECT count(reply) > 0 FROM reviews").iloc[0, 0]
    return [*themes, "unanswered"] if has_replies else themes


def by_venue(source: Source, kind: Kind, scope: Scope = ALL) -> pd.DataFrame:
    """`venue_id` and its number of such `reviews`, the most first."""
    return scope.query(
        source,
        f"""
        SELECT venue_id, count(*) AS reviews FROM kept SEMI JOIN {marks_sql(source, kind)} USING (row)
        GROUP BY ALL ORDER BY reviews DESC, max(date) DESC, venue_id
        """,
    )


def marks(source: Source, kind: Kind, scope: Scope, *, limit: int, skip: int = 0) -> pd.DataFrame:
    """Such reviews, the gravest first and then the newest: `row`, `field`, `start`, `stop`, `sentiment`, `point`."""
    return scope.query(
        source,
        f"""
        WITH marks AS {marks_sql(source, kind)}, listed AS (
            SELECT row, date, min(rank) AS gravest FROM kept JOIN marks USING (row)
            GROUP BY ALL ORDER BY gravest, date DESC NULLS LAST, row LIMIT $most OFFSET $skip
        )
        SELECT row, field, start, stop, sentiment, point FROM marks JOIN listed USING (row)
        ORDER BY gravest, date DESC NULLS LAST, row, rank, field, start
        """,
        most=limit,
        skip=skip,
    )

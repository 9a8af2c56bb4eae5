"""Reviews that need a person today: illness and allergy, hygiene, and low stars that nobody answered."""

from typing import Literal

import pandas as pd

from engine.insights.restaurants.ratings import LOW_STARS
from engine.insights.scope import ALL, Scope
from engine.source import Source

Kind = Literal["illness", "cleanliness", "unanswered"]

RECENT_DAYS = 90
# A complaint in a review that is happy overall is more often a misreading ("sick sushi") than an incident.
_COMPLAINTS = """(
    SELECT row, start, stop, sentiment FROM theme_mentions JOIN review_sentiment USING (row)
        JOIN (SELECT row, rating FROM kept) USING (row)
    WHERE theme = '{kind}' AND sentiment < 0 AND coalesce(rating <= {most_stars}, score < 0)
)"""
_MARKS: dict[Kind, str] = {
    "illness": _COMPLAINTS.format(kind="illness", most_stars=3),
    "cleanliness": _COMPLAINTS.format(kind="cleanliness", most_stars=LOW_STARS),
    "unanswered": f"""(
        SELECT row, 0 AS start, 0 AS stop, 0 AS sentiment FROM kept WHERE rating <= {LOW_STARS} AND reply IS NULL
    )""",
}


def available(source: Source) -> list[Kind]:
    """A file without any reply says nothing about which reviews were answered."""
    themes: list[Kind] = ["illness", "cleanliness"] if source.has("theme_mentions") else []
    has_replies = source.query("SELECT count(reply) > 0 FROM reviews").iloc[0, 0]
    return [*themes, "unanswered"] if has_replies else themes


def by_venue(source: Source, kind: Kind, scope: Scope = ALL) -> pd.DataFrame:
    """`venue_id` and its number of such `reviews`, the most first."""
    return scope.query(
        source,
        f"""
        SELECT venue_id, count(*) AS reviews FROM kept SEMI JOIN {_MARKS[kind]} USING (row)
        GROUP BY ALL ORDER BY reviews DESC, max(date) DESC, venue_id
        """,
    )


def marks(source: Source, kind: Kind, scope: Scope, *, limit: int, skip: int = 0) -> pd.DataFrame:
    """The newest such reviews, as `row`, `start`, `stop` and `sentiment`."""
    return scope.query(
        source,
        f"""
        SELECT row, start, stop, sentiment FROM {_MARKS[kind]} JOIN (
            SELECT row, date FROM kept SEMI JOIN {_MARKS[kind]} USING (row)
            ORDER BY date DESC NULLS LAST, row LIMIT $most OFFSET $skip
        ) USING (row) ORDER BY date DESC NULLS LAST, row, start
        """,
        most=limit,
        skip=skip,
    )

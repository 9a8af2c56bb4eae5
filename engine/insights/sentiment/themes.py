"""Statistics of the themes. A review may both praise and fault one: praise does not cancel a complaint."""

from typing import Literal

import pandas as pd

from engine.clock import inactive
from engine.insights.chance import against_the_rest, p_of_stars, sides
from engine.insights.reviews.worded import with_words
from engine.insights.scope import ALL, Scope
from engine.insights.shrinkage import Z_95, shrink
from engine.sentiment.themes import OCCASIONS, SHIPPED
from engine.source import Source

Tone = Literal["praise", "complaint", "any"]
_FEWEST = 5  # ratings behind a claim

# `theme_mentions`, which in an analysis of format 1 has no `field` and no `point`.
MENTIONS = "(FROM theme_mentions UNION ALL BY NAME SELECT NULL::VARCHAR AS field, NULL::VARCHAR AS point WHERE false)"
# One row per review and theme. `sentiment` is below 0 if it has any complaint, whether or not it also `praises`.
SENTIMENTS = """(
    SELECT row, theme, if(min(sentiment) < 0, min(sentiment), max(sentiment)) AS sentiment,
        max(sentiment) > 0 AS praises
    FROM theme_mentions GROUP BY ALL
)"""
VERDICTS = f"{SENTIMENTS} JOIN (SELECT row, venue_id, rating, date FROM kept) USING (row)"
READABLE = "stop - start BETWEEN 25 AND 200"  # a clause that reads well on its own
STARS_AGREE = "coalesce(sentiment * (rating - 3) >= 0, true)"  # a clause at odds with its stars is more often misread


def theme_summary(source: Source, scope: Scope = ALL, *, occasions: bool = False) -> pd.DataFrame:
    """A row per theme that any review mentions, the most mentioned first. The occasions are there only if asked for.

    Columns: `theme`, `label`, `reviews` (that mention it), `praised` and `faulted` (how many of them), the same as
    `positive_share` and `negative_share`, their mean `sentiment`, and the mean stars of those that do either, as
    `rating_praised` and `rating_faulted`.
    """
    every = scope.query(
        source,
        f"""
        SELECT theme, count(*) AS reviews,
            count(*) FILTER (praises) AS praised, count(*) FILTER (sentiment < 0) AS faulted,
            praised / reviews AS positive_share, faulted / reviews AS negative_share, avg(sentiment) AS sentiment,
            avg(rating) FILTER (praises) AS rating_praised, avg(rating) FILTER (sentiment < 0) AS rating_faulted
        FROM {VERDICTS} GROUP BY theme
        """,
    )
    named = source.table("themes").merge(every if occasions else every[~every["theme"].isin(OCCASIONS)])
    return named.sort_values(["reviews", "theme"], ascending=[False, True], ignore_index=True)


def tracked_questions(source: Source, scope: Scope = ALL) -> pd.DataFrame:
    """The occasions and the analyst's own themes that any review mentions, the commonest first.

    Columns: `theme`, `label`, `reviews`, their `share` of the reviews with text, their mean `rating` from `low` to
    `high`, the `usual` rating of all those reviews, and the `side` of theirs against the rest.
    """
    worded, bound = with_words(source)
    tracked = scope.query(
        source,
        f"""
        WITH worded AS MATERIALIZED (SELECT row, rating FROM kept WHERE {worded}), whole AS (
            SELECT count(*) AS everyone, count(rating) AS rated, avg(rating) AS usual, var_samp(rating) AS spread
            FROM worded
        )
        SELECT theme, label, count(*) AS reviews, reviews / everyone AS share, avg(rating) AS rating, usual,
            count(rating) AS n, rated - n AS n_rest, (rated * usual - sum(rating)) / nullif(n_rest, 0) AS rest,
            greatest(spread, var_samp(rating)) AS variance
        FROM (SELECT DISTINCT row, theme FROM theme_mentions WHERE NOT list_contains($of_points, theme))
            JOIN worded USING (row) JOIN themes USING (theme), whole
        GROUP BY theme, label, everyone, rated, usual, spread ORDER BY reviews DESC, theme
        """,
        of_points=[key for key in SHIPPED if key not in OCCASIONS],
        **bound,
    )
    n, n_rest, rest, variance = (tracked.pop(name).astype(float) for name in ("n", "n_rest", "rest", "variance"))
    rating, margin = tracked["rating"], Z_95 * (variance / n) ** 0.5
    p = p_of_stars(n, rating, n_rest, rest, variance).where(n >= _FEWEST)
    return tracked.assign(
        low=(rating - margin).clip(1, 5), high=(rating + margin).clip(1, 5), side=sides(rating - rest, p)
    )


def theme_quotes(
    source: Source, theme: str, scope: Scope = ALL, *, tone: Tone = "any", limit: int = 5, skip: int = 0
) -> pd.DataFrame:
    """Clauses behind a theme's figures, one per review: `row`, `field`, `start`, `stop`, `point`, `sentiment`.

    Those least likely to be misread come first: plain verdicts of a readable length that agree with the stars. Among
    them, the newest.
    """
    return scope.query(
        source,
        f"""
        SELECT row, field, start, stop, point, sentiment
        FROM {MENTIONS} JOIN (SELECT row, date, rating FROM kept) USING (row)
        WHERE theme = $theme AND $sign IN (0, sign(sentiment))
        QUALIFY row_number() OVER (PARTITION BY row ORDER BY abs(sentiment) DESC, field, start, point) = 1
        ORDER BY {STARS_AGREE} DESC, least(abs(sentiment), 1.5) DESC, {READABLE} DESC, date DESC NULLS LAST, row
        LIMIT $most OFFSET $skip
        """,
        theme=theme,
        sign={"praise": 1, "complaint": -1, "any": 0}[tone],
        most=limit,
        skip=skip,
    )


def theme_by_venue(source: Source, theme: str) -> pd.DataFrame:
    """Active venues whose reviews mention the theme, the least faulted first: `venue_id`, `reviews`, `negative_share`.

    `estimate`, with its interval `low` to `high`, is that share shrunk for volume. `side` is 1 or -1 for a venue
    that is faulted more or less than the others beyond chance.
    """
    venues = source.query(
        f"""
        SELECT venue_id, count(*) AS reviews, avg((sentiment < 0)::INT) AS negative_share,
            var_samp((sentiment < 0)::INT) AS variance
        FROM {VERDICTS} WHERE theme = $theme GROUP BY ALL ORDER BY venue_id
        """,
        theme=theme,
    )
    fair = shrink(venues["reviews"], venues["negative_share"], venues.pop("variance")).clip(0, 1)
    fair["side"] = against_the_rest(venues["reviews"], venues["negative_share"])
    active = venues[~venues["venue_id"].isin(inactive(source))]
    return active.join(fair).sort_values(["estimate", "reviews"], ascending=[True, False], ignore_index=True)

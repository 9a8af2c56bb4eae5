"""What the screening found, and what is left out because of it."""

from typing import NamedTuple

import pandas as pd

from engine.ingest.screening.screen import BY_ANALYST, below_minimums, suspects_left_out
from engine.ingest.screening.settings import ScreeningSettings
from engine.insights.scope import ALL, Scope
from engine.source import Source

_CASES = """
    WITH lines AS (
        SELECT s.*, r.rating, r.date, r.user_name, r.venue_id, v.name AS venue,
            -- An order in which the first two reviews make the point: a text and its copy, or one of each venue.
            CASE WHEN rule LIKE '%text' THEN lower(r.text) END AS by_text,
            row_number() OVER (PARTITION BY "case", venue_id ORDER BY date, row) AS turn
        FROM screening s JOIN reviews r USING (row) JOIN venues v USING (venue_id)
    ), by_venue AS (
        SELECT "case", venue_id, any_value(venue) AS venue, avg(rating) AS stars FROM lines GROUP BY ALL
    ), sides AS (
        SELECT "case", count(*) AS n_venues,
            list(venue ORDER BY stars DESC NULLS LAST, venue) AS venues, max(stars) AS most_stars,
            min(stars) AS fewest_stars
        FROM by_venue GROUP BY ALL
    )
    SELECT * FROM (
        SELECT "case", any_value(rule) AS rule, any_value(clear) AS clear, any_value(p_value) AS p_value,
            any_value(usual) AS usual, count(*) AS n_reviews, count(DISTINCT user_id) AS n_accounts,
            list(DISTINCT user_id ORDER BY user_id) FILTER (suspect) AS suspects,
            min(coalesce(user_name, user_id)) FILTER (suspect) AS reviewer,
            min(date) AS first_day, max(date) AS last_day, list(row ORDER BY by_text, turn, date, row) AS rows
        FROM lines GROUP BY "case"
    ) JOIN sides USING ("case") ORDER BY "case"
"""
_EVIDENCE = """
    SELECT coalesce(r.user_name, r.user_id) AS reviewer, suspect, v.name AS venue, rating, date, date_precision, text
    FROM screening s JOIN reviews r USING (row) JOIN venues v USING (venue_id)
    WHERE "case" = $case ORDER BY date, row
"""
_LEFT_OUT = """
    SELECT count(*) FILTER (fake) AS suspect_reviews, count(DISTINCT user_id) FILTER (fake) AS suspects,
        count(*) FILTER (reason = $analyst) AS analyst_reviews,
        count(DISTINCT user_id) FILTER (reason = $analyst) AS by_analyst,
        count(*) FILTER (reason LIKE 'few_%') AS below_minimums
    FROM (SELECT *, reason NOT LIKE 'few_%' AND reason != $analyst AS fake FROM filtered JOIN left_out USING (row))
"""
_EFFECTS = """
    SELECT any_value(name) AS name, count(*) FILTER (fake) AS left_out, avg(rating) AS with_them,
        avg(rating) FILTER (NOT fake) AS without_them, without_them - with_them AS change
    FROM (SELECT venue_id, rating, coalesce(reason NOT LIKE 'few_%', false) AS fake
          FROM reviews LEFT JOIN left_out USING (row))
    JOIN venues USING (venue_id) GROUP BY venue_id
    HAVING abs(change) >= 0.005 ORDER BY abs(change) DESC, venue_id
"""


class Totals(NamedTuple):
    suspect_reviews: int  # left out by a rule, as fake
    suspects: int
    analyst_reviews: int  # left out by the analyst, for reasons that we do not know
    by_analyst: int
    below_minimums: int


def totals(source: Source, scope: Scope = ALL) -> Totals:
    """Of what is left out."""
    return Totals(*scope.query(source, _LEFT_OUT, analyst=BY_ANALYST).iloc[0].tolist())


def screened(source: Source) -> tuple[int, int]:
    """The reviews and the reviewers, left out or not."""
    reviews, reviewers = source.query("SELECT count(*), count(DISTINCT user_id) FROM filtered").iloc[0].tolist()
    return reviews, reviewers


def cases(source: Source, settings: ScreeningSettings) -> pd.DataFrame:
    """A row per case, clear ones first. `n_left_out` of its `suspects` are out, by the latest decisions."""
    found = source.query(_CASES)
    out = suspects_left_out(source.table("screening"), settings, source.edits.get("restored"))
    return found.assign(n_left_out=[sum(user in out for user in suspects) for suspects in found["suspects"]])


def case_evidence(source: Source, case: int) -> pd.DataFrame:
    """The reviews behind a case, oldest first."""
    return source.query(_EVIDENCE, case=case)


def decisions_without_case(source: Source) -> dict[str, bool]:
    """The analyst's decisions about reviewers whom no rule suspects any more, as can happen after adding reviews."""
    suspects = set(source.query("SELECT user_id FROM screening WHERE suspect")["user_id"])
    return {user: kept for user, kept in source.edits.get("restored").items() if user not in suspects}


def rating_effects(source: Source) -> pd.DataFrame:
    """Each venue whose mean rating moves when the suspects are left out, the largest move first."""
    return source.query(_EFFECTS)


def left_by_minimums(source: Source, settings: ScreeningSettings) -> tuple[int, int, int]:
    """The reviews, reviewers and venues that these minimums would keep."""
    reviews = source.query("SELECT user_id, venue_id FROM reviews")
    kept = reviews[below_minimums(reviews, settings).isna()]
    return len(kept), kept["user_id"].nunique(), kept["venue_id"].nunique()

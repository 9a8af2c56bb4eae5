"""Stars and volume, of all reviews or one venue's."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from engine.clock import clock
from engine.columns import SUB_RATINGS
from engine.insights.chance import p_of_stars, sides
from engine.insights.scope import ALL, Scope
from engine.insights.shrinkage import Z_95
from engine.periods import Period
from engine.source import Source

LOW_STARS = 2  # and fewer

Grain = Literal["week", "month", "quarter", "year"]
_DAYS: dict[Grain, int] = {"week": 7, "month": 30, "quarter": 91, "year": 365}
_MAX_PERIODS = 48
_MIN_REVIEWS_A_PERIOD = 15
_THIN_SHARE = 0.001
_COARSE_SHARE = 0.1  # of dates, above which their precision limits the grain


@dataclass(frozen=True)
class Totals:
    reviews: int
    rated: int
    guests: int
    venues: int
    unhappy: int
    rating: float  # this and the following are null when unknown
    low_share: float
    dates: Period | None  # from the first review to the last, without strays


def on_the_clock(source: Source) -> str:
    """SQL for a review that has a date, and not a stray one."""
    now = clock(source)
    return now.span.condition if now else "false"


def totals(source: Source, scope: Scope = ALL) -> Totals:
    dated = on_the_clock(source)
    found = scope.query(
        source,
        f"""
        SELECT count(*) AS reviews, count(rating) AS rated, count(DISTINCT user_id) AS guests,
            count(DISTINCT venue_id) AS venues, count(*) FILTER (rating <= $low) AS unhappy, avg(rating) AS rating,
            avg((rating <= $low)::INT) AS low_share,
            min(date) FILTER ({dated}) AS first, max(date) FILTER ({dated}) AS last
        FROM kept
        """,
        low=LOW_STARS,
    ).to_dict("records")[0]
    first, last = found.pop("first"), found.pop("last")
    return Totals(**found, dates=None if pd.isna(first) else Period(first.date(), last.date(), literal=True))


def star_shares(source: Source, scope: Scope = ALL) -> pd.DataFrame:
    """`reviews` and `share` for each whole number of `stars`, from 5 down. Half stars round up."""
    return scope.query(
        source,
        """
        SELECT stars, count(rating) AS reviews, count(rating) / sum(count(rating)) OVER () AS share
        FROM range(1, 6) AS scale(stars) LEFT JOIN (
            SELECT rating, greatest(round(rating), 1) AS stars FROM kept WHERE rating IS NOT NULL
        ) USING (stars)
        GROUP BY stars ORDER BY stars DESC
        """,
    )


def sub_ratings(source: Source, scope: Scope) -> pd.DataFrame:
    """For each `aspect` that guests rated: `reviews`, the `rating`, the other venues' as `peers`, and its `side`."""
    sql = f"""
        SELECT replace(aspect, 'rating_', '') AS aspect, count(*) AS reviews, avg(stars) AS rating,
            var_samp(stars) AS variance
        FROM (SELECT {", ".join(SUB_RATINGS)} FROM kept) UNPIVOT (stars FOR aspect IN ({", ".join(SUB_RATINGS)}))
        GROUP BY ALL ORDER BY rating DESC, aspect
    """
    own = scope.query(source, sql)
    rest = own[["aspect"]].merge(scope.rest.query(source, sql) if len(own) else own, how="left")
    variance = np.fmax(own.pop("variance"), rest["variance"])
    p = p_of_stars(own["reviews"], own["rating"], rest["reviews"], rest["rating"], variance)
    return own.assign(peers=rest["rating"], side=sides(own["rating"] - rest["rating"], p))


def time_grain(source: Source, scope: Scope = ALL) -> Grain:
    """The shortest period that the dates are exact enough for, and that holds enough reviews to average."""
    dated, days, by_year, by_month = scope.query(
        source,
        f"""
        SELECT count(*), coalesce(date_diff('day', min(date), max(date)), 0),
            count(*) FILTER (date_precision = 'year'), count(*) FILTER (date_precision IN ('year', 'month'))
        FROM kept WHERE {on_the_clock(source)}
        """,
    ).iloc[0]
    exact_to = 365 if by_year > _COARSE_SHARE * dated else 30 if by_month > _COARSE_SHARE * dated else 1
    shortest = max(exact_to, days / _MAX_PERIODS, days / max(dated / _MIN_REVIEWS_A_PERIOD, 4))
    return next((grain for grain, length in _DAYS.items() if length >= shortest), "year")


def over_time(source: Source, grain: Grain, scope: Scope = ALL) -> pd.DataFrame:
    """Per `period`, `first_day` to `last_day`: `reviews`, `rated`, `low_share`, and `rating` from `low` to `high`."""
    periods = scope.query(
        source,
        f"""
        SELECT date_trunc($grain, date) AS period, min(date) AS first_day, max(date) AS last_day,
            count(*) AS reviews, count(rating) AS rated,
            avg(rating) AS rating, avg((rating <= $low)::INT) AS low_share, var_samp(rating) AS variance
        FROM kept WHERE {on_the_clock(source)} GROUP BY ALL ORDER BY period
        """,
        grain=grain,
        low=LOW_STARS,
    )
    # A thin start would take most of the axis.
    periods = periods[periods["reviews"].cumsum() > _THIN_SHARE * periods["reviews"].sum()].reset_index(drop=True)
    # One variance for all periods: a period of two five-star reviews is not known exactly.
    freedom = (periods["rated"] - 1).clip(lower=0)
    pooled = (freedom * periods.pop("variance")).sum() / freedom.sum() if freedom.sum() else np.nan
    margin = Z_95 * np.sqrt(pooled / periods["rated"].where(periods["rated"] > 0))
    return periods.assign(low=(periods["rating"] - margin).clip(1, 5), high=(periods["rating"] + margin).clip(1, 5))


def scopes_of(periods: pd.DataFrame, scope: Scope) -> list[Scope]:
    """For each row of a figure over time, the scope of its reviews."""
    days = zip(periods["first_day"].dt.date, periods["last_day"].dt.date, strict=True)
    return [scope.during(Period(first, last, literal=True)) for first, last in days]

"""Stars and volume, of all reviews or one venue's."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from engine.columns import SUB_RATINGS
from engine.insights.periods import SIDES, Periods
from engine.insights.shrinkage import Z_95
from engine.source import Source

LOW_STARS = 2  # and fewer
OF_VENUE = "($venue::VARCHAR IS NULL OR venue_id = $venue)"

Grain = Literal["week", "month", "quarter", "year"]
_DAYS: dict[Grain, int] = {"week": 7, "month": 30, "quarter": 91, "year": 365}
_MAX_PERIODS = 48
_MIN_REVIEWS_A_PERIOD = 15
_STRAY_SHARE = 0.001
_COARSE_SHARE = 0.1  # of dates, above which their precision limits the grain


@dataclass(frozen=True)
class Totals:
    reviews: int
    rated: int
    guests: int
    venues: int
    rating: float  # this and the following are null when unknown
    low_share: float
    first_date: pd.Timestamp
    last_date: pd.Timestamp


def totals(source: Source, venue_id: str | None = None) -> Totals:
    found = source.query(
        f"""
        SELECT count(*) AS reviews, count(rating) AS rated, count(DISTINCT user_id) AS guests,
            count(DISTINCT venue_id) AS venues, avg(rating) AS rating, avg((rating <= $low)::INT) AS low_share,
            min(date) AS first_date, max(date) AS last_date
        FROM kept WHERE {OF_VENUE}
        """,
        venue=venue_id,
        low=LOW_STARS,
    )
    return Totals(**found.to_dict("records")[0])


def star_shares(source: Source, venue_id: str | None = None) -> pd.DataFrame:
    """`reviews` and `share` for each whole number of `stars`, from 5 down. Half stars round up."""
    return source.query(
        f"""
        SELECT stars, count(rating) AS reviews, count(rating) / sum(count(rating)) OVER () AS share
        FROM range(1, 6) AS scale(stars) LEFT JOIN (
            SELECT rating, greatest(round(rating), 1) AS stars FROM kept WHERE rating IS NOT NULL AND {OF_VENUE}
        ) USING (stars)
        GROUP BY stars ORDER BY stars DESC
        """,
        venue=venue_id,
    )


def sub_ratings(source: Source, venue_id: str) -> pd.DataFrame:
    """For each `aspect` that guests rated here: `reviews`, the `rating`, and the other venues' as `peers`."""
    return source.query(
        f"""
        SELECT replace(aspect, 'rating_', '') AS aspect, count(*) FILTER (here) AS reviews,
            avg(stars) FILTER (here) AS rating, avg(stars) FILTER (NOT here) AS peers
        FROM (SELECT venue_id = $venue AS here, {", ".join(SUB_RATINGS)} FROM kept)
            UNPIVOT (stars FOR aspect IN ({", ".join(SUB_RATINGS)}))
        GROUP BY ALL HAVING count(*) FILTER (here) > 0 ORDER BY rating DESC
        """,
        venue=venue_id,
    )


def time_grain(source: Source, venue_id: str | None = None) -> Grain:
    """The shortest period that the dates are exact enough for, and that holds enough reviews to average."""
    dated, days, by_year, by_month = source.query(
        f"""
        SELECT count(*), coalesce(date_diff('day', min(date), max(date)), 0),
            count(*) FILTER (date_precision = 'year'), count(*) FILTER (date_precision IN ('year', 'month'))
        FROM kept WHERE date IS NOT NULL AND {OF_VENUE}
        """,
        venue=venue_id,
    ).iloc[0]
    exact_to = 365 if by_year > _COARSE_SHARE * dated else 30 if by_month > _COARSE_SHARE * dated else 1
    shortest = max(exact_to, days / _MAX_PERIODS, days / max(dated / _MIN_REVIEWS_A_PERIOD, 4))
    return next((grain for grain, length in _DAYS.items() if length >= shortest), "year")


def over_time(source: Source, grain: Grain, venue_id: str | None = None) -> pd.DataFrame:
    """Per `period`, up to its `last_day`: `reviews`, `rated`, `low_share`, and `rating` within `low` to `high`."""
    periods = source.query(
        f"""
        SELECT date_trunc($grain, date) AS period, max(date) AS last_day,
            count(*) AS reviews, count(rating) AS rated,
            avg(rating) AS rating, avg((rating <= $low)::INT) AS low_share, var_samp(rating) AS variance
        FROM kept WHERE date IS NOT NULL AND {OF_VENUE} GROUP BY ALL ORDER BY period
        """,
        grain=grain,
        venue=venue_id,
        low=LOW_STARS,
    )
    # A few stray early dates would take most of the axis.
    periods = periods[periods["reviews"].cumsum() > _STRAY_SHARE * periods["reviews"].sum()].reset_index(drop=True)
    # One variance for all periods: a period of two five-star reviews is not known exactly.
    freedom = (periods["rated"] - 1).clip(lower=0)
    pooled = (freedom * periods.pop("variance")).sum() / freedom.sum() if freedom.sum() else np.nan
    margin = Z_95 * np.sqrt(pooled / periods["rated"].where(periods["rated"] > 0))
    return periods.assign(low=(periods["rating"] - margin).clip(1, 5), high=(periods["rating"] + margin).clip(1, 5))


@dataclass(frozen=True)
class Shift:
    before: float
    after: float
    beyond_noise: bool


def last_year_shift(source: Source, venue_id: str | None = None) -> Shift | None:
    """The data's last 12 months against the 12 before; None without enough ratings in both."""
    years = source.query(
        f"""
        SELECT is_after, count(*) AS n, avg(rating) AS mean, var_samp(rating) AS variance
        FROM {SIDES} WHERE rating IS NOT NULL AND {OF_VENUE} GROUP BY ALL HAVING n >= $enough ORDER BY is_after
        """,
        **Periods().parameters,
        venue=venue_id,
        enough=_MIN_REVIEWS_A_PERIOD,
    )
    if len(years) < 2:
        return None
    before, after = years["mean"]
    return Shift(before, after, bool(abs(after - before) > Z_95 * np.sqrt((years["variance"] / years["n"]).sum())))

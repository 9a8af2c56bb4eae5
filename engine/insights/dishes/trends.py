"""Dishes over time."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.insights.dishes.mentions import OPINIONS, Scope
from engine.insights.periods import SIDES, Periods
from engine.insights.restaurants.ratings import OF_VENUE, Grain, time_grain
from engine.source import Source

CLEAR = 3.5  # standard errors; stricter than usual, since hundreds of dishes are compared
FEWEST_REVIEWS = 15  # of a dish in the two years
_REVIEWS_A_PERIOD = 8
_GRAINS: tuple[Grain, ...] = ("week", "month", "quarter", "year")


def over_time(source: Source, scope: Scope) -> tuple[pd.DataFrame, Grain]:
    """Per `period` (to `last_day`): the `reviews` naming the dish, their `share` of all, `opinions` and `liked`.

    The grain is the finest that the dates allow and that leaves enough reviews in a period.
    """
    for grain in _GRAINS[_GRAINS.index(time_grain(source, scope.venue_id)) :]:
        periods = source.query(
            f"""
            SELECT date_trunc($grain, k.date) AS period, max(k.date) AS last_day, count(dish) AS reviews,
                count(dish) / count(*) AS share, count(likes) AS opinions, avg(likes) AS liked
            FROM (SELECT row, date FROM kept WHERE text IS NOT NULL AND date IS NOT NULL AND {OF_VENUE}) k
                LEFT JOIN {OPINIONS} USING (row)
            GROUP BY ALL ORDER BY period
            """,
            **scope.parameters,
            grain=grain,
        )
        if periods["reviews"].sum() >= _REVIEWS_A_PERIOD * len(periods):
            break
    return periods, grain


def movers(source: Source, scope: Scope) -> pd.DataFrame | None:
    """Dishes whose last 12 months differ clearly from the 12 before: `dish`, `measure`, `before`, `after`, `reviews`.

    The measure is "liked", or "named": the dish's share of all dish mentions, which longer reviews leave unchanged.
    None if either year has no dish.
    """
    years = source.query(
        f"""
        SELECT dish, is_after, count(*) AS reviews, count(likes) AS opinions, coalesce(sum(likes), 0)::INT AS praise
        FROM {OPINIONS} JOIN (SELECT row, is_after FROM {SIDES}) USING (row) GROUP BY ALL
        """,
        **replace(scope, dish=None).parameters,
        **Periods().parameters,
    )
    if years["is_after"].nunique() < 2:
        return None
    table = years.set_index(["dish", "is_after"]).unstack(fill_value=0)
    reviews = table["reviews"]
    everything = reviews * 0 + reviews.sum()
    changes = {"named": _change(reviews, everything), "liked": _change(table["praise"], table["opinions"])}
    found = pd.concat(changes, names=["measure"]).reset_index()
    found["reviews"] = found["dish"].map(reviews.sum(axis=1))
    found = found[(found["z"].abs() >= CLEAR) & (found["reviews"] >= FEWEST_REVIEWS)]
    return found.sort_values("z", key=abs, ascending=False, ignore_index=True)


def _change(hits: pd.DataFrame, trials: pd.DataFrame) -> pd.DataFrame:
    """A two-proportion z-test between the columns False (before) and True (after)."""
    trials = trials.where(trials >= 5)
    before, after = (hits / trials)[False], (hits / trials)[True]
    pooled = hits.sum(axis=1) / trials.sum(axis=1, skipna=False)
    error = np.sqrt(pooled * (1 - pooled) * (1 / trials).sum(axis=1, skipna=False))
    return pd.DataFrame({"before": before, "after": after, "z": (after - before) / error})

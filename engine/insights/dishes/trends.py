"""Dishes over time."""

from dataclasses import replace

import pandas as pd

from engine.clock import clock
from engine.insights.chance import p_values, sides
from engine.insights.dishes.mentions import FEWEST_OPINIONS, OPINIONS, Selection
from engine.insights.restaurants.ratings import Grain, on_the_clock, time_grain
from engine.source import Source

FEWEST_REVIEWS = 15  # of a dish in the two years
_REVIEWS_A_PERIOD = 8
_GRAINS: tuple[Grain, ...] = ("week", "month", "quarter", "year")


def over_time(source: Source, which: Selection) -> tuple[pd.DataFrame, Grain]:
    """Per `period` (`first_day` to `last_day`): the `reviews` naming the dish, their `share`, `opinions` and `liked`.

    The grain is the finest that the dates allow and that leaves enough reviews in a period.
    """
    for grain in _GRAINS[_GRAINS.index(time_grain(source, which.scope)) :]:
        periods = which.query(
            source,
            f"""
            SELECT date_trunc($grain, k.date) AS period, min(k.date) AS first_day, max(k.date) AS last_day,
                count(dish) AS reviews, count(dish) / count(*) AS share, count(likes) AS opinions, avg(likes) AS liked
            FROM (SELECT row, date FROM kept WHERE text IS NOT NULL AND {on_the_clock(source)}) k
                LEFT JOIN {OPINIONS} USING (row)
            GROUP BY ALL ORDER BY period
            """,
            grain=grain,
        )
        if periods["reviews"].sum() >= _REVIEWS_A_PERIOD * len(periods):
            break
    return periods, grain


def movers(source: Source, which: Selection) -> pd.DataFrame | None:
    """Dishes whose last 12 months differ clearly from the 12 before: `dish`, `measure`, `before`, `after`, `reviews`.

    The measure is "liked", or "named": the dish's share of all dish mentions, which longer reviews leave unchanged.
    `side` is 1 for a rise, and the clearest come first. None if either year has no dish.
    """
    if not (now := clock(source)) or not (periods := now.compare()):
        return None
    years = replace(which, dish=None).query(
        source,
        f"""
        SELECT dish, is_after, count(*) AS reviews, count(likes) AS opinions, coalesce(sum(likes), 0)::INT AS praise
        FROM {OPINIONS} JOIN (SELECT row, is_after FROM {periods.sides}) USING (row) GROUP BY ALL
        """,
    )
    if years["is_after"].nunique() < 2:
        return None
    table = years.set_index(["dish", "is_after"]).unstack(fill_value=0)
    reviews = table["reviews"]
    everything = reviews * 0 + reviews.sum()
    changes = {"named": _change(reviews, everything), "liked": _change(table["praise"], table["opinions"])}
    found = pd.concat(changes, names=["measure"]).reset_index()
    found["reviews"] = found["dish"].map(reviews.sum(axis=1))
    found["side"] = sides(found["after"] - found["before"], found["p"].where(found["reviews"] >= FEWEST_REVIEWS))
    return found[found["side"] != 0].sort_values("p", ignore_index=True)


def _change(hits: pd.DataFrame, trials: pd.DataFrame) -> pd.DataFrame:
    """The shares in the columns False (before) and True (after), and the `p` of their difference."""
    trials = trials.where(trials >= FEWEST_OPINIONS)
    before, after = (hits / trials)[False], (hits / trials)[True]
    p = p_values(trials[False], before, trials[True], after).where(trials.notna().all(axis=1))
    return pd.DataFrame({"before": before, "after": after, "p": p})

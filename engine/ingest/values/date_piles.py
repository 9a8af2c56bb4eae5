"""Dates that look exact but were computed from "3 months ago" on the day of a scrape.

Such dates pile up on the scrape's day of the month and on its anniversaries. Taken at face value they would show as
a surge every year, so they get the precision of the words they came from.
"""

import numpy as np
import pandas as pd

MIN_DATES = 30
MIN_MONTHS = 5
# A scrape takes days, and some scrapers count a month as 30 days: a pile is this wide.
DAYS_OF_MONTH, DAYS_OF_YEAR = 12, 21
PILED_SHARE = 0.95


def true_precision(dates: pd.Series) -> pd.Series | None:
    """Each date's real precision (day, week, month or year), or None if the dates do not pile up. No nulls."""
    codes, days = pd.factorize(dates.dt.normalize())
    precision = _precision_of_days(pd.DatetimeIndex(days), np.bincount(codes)) if len(dates) >= MIN_DATES else None
    return None if precision is None else pd.Series(precision, dtype="str").iloc[codes].set_axis(dates.index)


def _precision_of_days(days: pd.DatetimeIndex, counts: np.ndarray) -> np.ndarray | None:
    if (days.day == 1).all() and len(days) >= MIN_MONTHS:  # a month, stored as its first day
        return np.full(len(days), "month")
    age = (days.max() - days).days.to_numpy()
    past_month, past_year = age >= 28, age >= 350
    months = days[past_month].to_period("M").nunique()
    if months < MIN_MONTHS or _pile(days.day, counts * past_month, width=DAYS_OF_MONTH, cycle=31) is None:
        return None
    anniversary = _pile(days.day_of_year, counts * past_year, width=DAYS_OF_YEAR, cycle=366)
    yearly = np.zeros(len(days), dtype=bool) if anniversary is None else anniversary & (age >= 300)
    return np.select([yearly, past_month, age >= 7], ["year", "month", "week"], "day")


def _pile(positions: pd.Index, counts: np.ndarray, *, width: int, cycle: int) -> np.ndarray | None:
    """Which `positions` lie in the fullest stretch of a cycle, if that stretch holds nearly all the counts."""
    inside = (positions.to_numpy()[None, :] - np.arange(cycle)[:, None]) % cycle < width
    held = inside @ counts
    return inside[held.argmax()] if held.max() >= max(PILED_SHARE * counts.sum(), MIN_DATES / 2) else None

"""Dates on which no review can have been written yet."""

import pandas as pd

_TIME_ZONES = pd.Timedelta(days=2)
# A file with this many dates just ahead of the computer's clock shows that the clock is wrong, not the dates.
_MANY, _JUST_AHEAD = 20, pd.Timedelta(days=730)


def in_the_future(dates: pd.Series) -> pd.Series:
    horizon = pd.Timestamp.now().normalize() + _TIME_ZONES
    just_ahead = dates.between(horizon, horizon + _JUST_AHEAD).sum()
    return dates >= (horizon + _JUST_AHEAD if just_ahead >= _MANY else horizon)

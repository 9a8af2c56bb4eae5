"""The stars over time as the parts of an SVG, which needs no script and prints as it shows."""

import math
from typing import Any

import pandas as pd

from dashboard.report.edition import Edition

_MOST_TICKS = 4


def period_name(start: pd.Timestamp, grain: str) -> str:
    names = {"week": "{0.day} {0:%b %Y}", "month": "{0:%b %Y}", "quarter": "Q{0.quarter} {0.year}", "year": "{0.year}"}
    return names[grain].format(start)


def trend(edition: Edition) -> dict[str, Any] | None:
    """Places are percentages of the plot, from its top left. None with fewer than two periods."""
    periods, grain = edition.over_time(edition.scope)
    if len(periods) < 2:
        return None
    low, high = periods["low"].fillna(periods["rating"]), periods["high"].fillna(periods["rating"])
    bottom, starts = min(math.floor(low.min()), 4), periods["period"]
    x = (100 * (starts - starts.iloc[0]) / (starts.iloc[-1] - starts.iloc[0])).round(1).tolist()

    def y(stars: float) -> float:
        return round(100 * (5 - stars) / (5 - bottom), 1)

    def along(stars: pd.Series) -> list[str]:
        return [f"{across},{y(each)}" for across, each in zip(x, stars, strict=True)]

    step = math.ceil(len(x) / _MOST_TICKS)
    return {
        "grain": grain,
        "line": " ".join(along(periods["rating"])),
        "band": " ".join(along(high) + along(low)[::-1]),
        "levels": [(y(stars), stars) for stars in range(bottom, 6)],
        "ticks": [(x[place], period_name(starts.iloc[place], grain)) for place in range(len(x) - 1, -1, -step)],
    }

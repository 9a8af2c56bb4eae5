"""An analysis' one "today", and the periods that are counted from it. No filter moves it."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np
import pandas as pd
from dateutil.relativedelta import relativedelta
from numpy.typing import NDArray

from engine.periods import Comparison, Period
from engine.source import Source, recalled

RECENT_MONTHS = 12  # also how long a restaurant goes without a review before it is inactive

# The last few reviews are strays if a long silence precedes them: longer than the reviews before it took to write.
_FEW, _FEW_SHARE, _SILENT_DAYS, _NEIGHBOURS = 3, 0.001, 90, 20
# After a silence of ten years, so are many more: that is a fault in the file, such as a misread century.
_MANY_SHARE, _IMPOSSIBLE_DAYS = 0.1, 3650


@dataclass(frozen=True)
class Clock:
    """`first_day` and `today` are the earliest and the latest date that are not strays."""

    first_day: date
    today: date
    chosen: Period | None = None  # by the filter. It cuts periods short, and never shifts them
    mostly_dated: bool = True

    @property
    def span(self) -> Period:
        return Period(self.first_day, self.today, literal=True)

    def last(self, *, months: int = 0, days: int = 0) -> Period:
        return Period.ending(self.today, months=months, days=days)

    @property
    def recent(self) -> Period | None:
        """What a restaurant is judged on: the period that the filter chose, or else the last 12 months.

        None, for all reviews, if most have no date.
        """
        if self.chosen:
            return self.chosen.within(self.span) or self.chosen
        return self.last(months=RECENT_MONTHS) if self.mostly_dated else None

    def compare(self, months: int = RECENT_MONTHS, event: date | None = None, *, days: int = 0) -> Comparison | None:
        """The last `months` or, with `event`, the months from that day, against as many before them.

        With `days`, the later period is only that long: one week says too little to be the yardstick of the next.
        None if the filter, or today, leaves nothing of either.
        """
        whole = self.last(days=days) if days else self.last(months=months)
        if event:
            whole = Period(event, event + (timedelta(days) or relativedelta(months=months)) - timedelta(1), event)
        earlier = (
            replace(Period.ending(whole.first - timedelta(1), months=months), event=event) if days else whole.previous
        )
        before, after = earlier.within(self.chosen), whole.within(self.chosen)
        after = after and after.within(Period(date.min, self.today))
        return Comparison(before, after) if before and after else None


@recalled
def clock(source: Source) -> Clock | None:
    """None if no review has a date."""
    counts = source.query("SELECT date::DATE AS day, count(*) AS n FROM reviews GROUP BY ALL ORDER BY day")
    dated = counts.dropna()
    if dated.empty:
        return None
    days, n = dated["day"].to_numpy("datetime64[D]"), dated["n"].to_numpy()
    last = last_usual(days.astype(int), n)
    first = last - last_usual(-days[last::-1].astype(int), n[last::-1])
    return Clock(days[first].item(), days[last].item(), source.only.days, bool(2 * n.sum() >= counts["n"].sum()))


def last_usual(days: NDArray[np.integer], reviews: NDArray[np.integer]) -> int:
    """The position of the last of these ascending days that is not a stray, given each day's number of reviews."""
    so_far, total = reviews.cumsum()[:-1], reviews.sum()
    later, silence = total - so_far, np.diff(days)
    usual = days[:-1] - days[np.searchsorted(so_far, so_far - _NEIGHBOURS, side="right")]
    few = later <= max(_FEW, _FEW_SHARE * total)
    before_strays = (later < so_far) & (
        (few & (silence > np.maximum(usual, _SILENT_DAYS)))
        | ((few | (later <= _MANY_SHARE * total)) & (silence > _IMPOSSIBLE_DAYS))
    )
    return int(before_strays.argmax()) if before_strays.any() else len(days) - 1


def recent(source: Source) -> Period | None:
    """`Clock.recent`; None, for all reviews, without dates."""
    now = clock(source)
    return now.recent if now else None


def activity(source: Source) -> pd.DataFrame:
    """By `venue_id`, whatever the filters: its `last_review`, and whether it is `active`.

    One with no review in the last 12 months is not: it may have closed, so it is never ranked, headlined, suggested or
    named as a rival. One whose reviews mostly lack dates counts as active. So do all, if most restaurants, with most
    of the reviews, have fallen silent: then it is the export that tails off.
    """
    now = clock(source)
    today = now.today if now else date.max - timedelta(1)
    venues = source.query(
        """
        SELECT venue_id, count(*) AS reviews,
            coalesce(max(date) FILTER (date::DATE <= $today), min(date)) AS last_review,
            coalesce(last_review::DATE >= $since, true) OR 2 * count(date) < count(*) AS active
        FROM reviews GROUP BY ALL ORDER BY venue_id
        """,
        today=today,
        since=Period.ending(today, months=RECENT_MONTHS).first,
    ).set_index("venue_id")
    active, reviews = venues["active"], venues.pop("reviews")
    return venues.assign(active=True) if active.mean() < 0.5 and 2 * reviews[active].sum() < reviews.sum() else venues


def inactive(source: Source) -> list[str]:
    """The ids of the restaurants that are not active."""
    venues = activity(source)
    return venues.index[~venues["active"]].tolist()

"""The rule about a sudden run of top or bottom ratings from accounts that reviewed nothing else."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import bdtrc, pdtrc

from engine.columns import DATE, DATE_PRECISION, RATING, VENUE_ID
from engine.ingest.screening.evidence import BURST, evidence

WEEK = 7
SURROUNDINGS = 90  # days on each side that give the usual rate
FEWEST_ACCOUNTS = 6
FEWEST_OTHER_REVIEWS = 10  # in the file; without them, nothing says what is usual
FILE_WEIGHT = 5  # reviews: how far the whole file stands in for a venue with few of its own
TIMES_USUAL = 4
VOLUME_P = 1e-6  # strict, because every week of every venue is tried
MIX_P = 0.01
SPREAD_OF_REAL_DATES = 0.6  # days used, against the number that chance would use
_VENUE_STRIDE = 10**7  # more than any span of days, so that venues never meet on the timeline


def bursts(reviews: pd.DataFrame) -> pd.DataFrame:
    """Weeks when one-review accounts gave a venue far more 5s, or 1s, than usual, in number and as a share.

    Never clear: a mention in the press or a real outbreak of illness looks the same.
    """
    dated = reviews[(reviews[DATE_PRECISION] == "day") & reviews[DATE].notna() & reviews[RATING].notna()]
    days = dated[DATE].to_numpy("datetime64[D]").astype(np.int64)
    dated = dated.assign(at=pd.factorize(dated[VENUE_ID])[0] * _VENUE_STRIDE + days + _VENUE_STRIDE // 2)
    dated = dated.sort_values("at", kind="stable")
    timeline = dated["at"].to_numpy()
    cases: list[pd.DataFrame] = []
    for extreme in (dated[RATING] > 4.5, dated[RATING] < 1.5):
        newcomers = dated[extreme & (dated["reviewer_reviews"] == 1)]
        at = newcomers["at"].to_numpy()
        weeks = _surprising_weeks(at, timeline)
        # Weeks that overlap are one burst, described by its most surprising week.
        for _, run in weeks.groupby((weeks["start"].diff() >= WEEK).cumsum()):
            first, stop = np.searchsorted(at, [run["start"].min(), run["start"].max() + WEEK])
            peak, span = run.loc[run["p_value"].idxmin()], at[stop - 1] - at[first] + 1
            usual = peak["usual"] * max(span, WEEK) / WEEK
            cases.append(newcomers.iloc[first:stop].assign(group=len(cases), p_value=peak["p_value"], usual=usual))
    return evidence(BURST, pd.concat(cases) if cases else reviews.iloc[:0], clear=False)


def _surprising_weeks(newcomers: NDArray[np.int64], timeline: NDArray[np.int64]) -> pd.DataFrame:
    """start, usual and p_value of each week that stands out. Both arguments are sorted places on the timeline."""
    start = np.unique(newcomers)
    start = start[_between(newcomers, start, start + WEEK) >= FEWEST_ACCOUNTS]
    stop = start + WEEK
    venue_start = start // _VENUE_STRIDE * _VENUE_STRIDE
    first, last = np.searchsorted(timeline, venue_start), np.searchsorted(timeline, venue_start + _VENUE_STRIDE) - 1
    opened, closed = timeline[first], timeline[last] + 1

    def outside(events: NDArray[np.int64], since: NDArray[np.int64], until: NDArray[np.int64]) -> NDArray[np.int64]:
        return _between(events, since, start) + _between(events, stop, np.maximum(until, stop))

    def weekly_rate(since: NDArray[np.int64], until: NDArray[np.int64]) -> NDArray[np.float64]:
        days = start - since + np.maximum(until - stop, 0)
        return (outside(newcomers, since, until) + 1) * WEEK / np.maximum(days, WEEK)

    nearby = weekly_rate(np.maximum(opened, start - SURROUNDINGS), np.minimum(closed, stop + SURROUNDINGS))
    rush = _rush_elsewhere(start, timeline)
    usual = np.maximum(nearby, weekly_rate(opened, closed)) * rush
    count, others = _between(newcomers, start, stop), outside(timeline, opened, closed)
    in_week = _between(timeline, start, stop)
    rest_of_file = len(timeline) - in_week
    p_value = pdtrc(count - 1, usual)
    surge = (rest_of_file >= FEWEST_OTHER_REVIEWS) & (count >= TIMES_USUAL * usual) & (p_value < VOLUME_P)

    # Dates worked out from "2 years ago" make surges too. But such a pile is an ordinary mix of guests...
    file_share = (len(newcomers) - count + 1) / (rest_of_file + 2)
    usual_share = (outside(newcomers, opened, closed) + FILE_WEIGHT * file_share) / (others + FILE_WEIGHT)
    lopsided = bdtrc(count - 1, in_week, usual_share) < MIX_P
    # ...the venue's other reviews crowd onto far fewer days than chance would give them...
    tenth = (last - first) // 10
    span = (timeline[last - tenth] - timeline[first + tenth] + 1) / 0.8
    days_by_chance = span * -np.expm1(-others / span)
    real_dates = outside(np.unique(timeline), opened, closed) >= SPREAD_OF_REAL_DATES * days_by_chance
    # ...and the other venues have the same pile.
    alone = rush < TIMES_USUAL
    return pd.DataFrame({"start": start, "usual": usual, "p_value": p_value})[surge & lopsided & real_dates & alone]


def _rush_elsewhere(start: NDArray[np.int64], timeline: NDArray[np.int64]) -> NDArray[np.float64]:
    """How many times busier than usual all the other venues were in each week; at least 1."""
    day, all_days = start % _VENUE_STRIDE, np.sort(timeline % _VENUE_STRIDE)

    def per_day(since: int, until: int) -> NDArray[np.float64]:
        elsewhere = _between(all_days, day + since, day + until) - _between(timeline, start + since, start + until)
        return elsewhere / (until - since)

    around = per_day(-SURROUNDINGS, WEEK + SURROUNDINGS)
    return np.maximum(1, np.divide(per_day(0, WEEK), around, out=np.ones(len(start)), where=around > 0))


def _between(events: NDArray[np.int64], since: NDArray[np.int64], until: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.searchsorted(events, until) - np.searchsorted(events, since)

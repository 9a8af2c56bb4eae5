"""A period's figures beside those of the period before, and of the same dates a year earlier."""

from typing import NamedTuple

from engine.insights.chance import LEVEL
from engine.insights.problems.shares import FEWEST_TO_COMPARE, counts
from engine.insights.problems.tallies import READ
from engine.insights.restaurants.changes import shift
from engine.insights.restaurants.ratings import Totals, totals
from engine.insights.scope import Scope
from engine.periods import Comparison, Period
from engine.reader.points import POINTS
from engine.source import Source

BEFORE, YEAR_EARLIER = "the period before", "a year earlier"


class Earlier(NamedTuple):
    name: str
    period: Period
    totals: Totals
    side: int | None  # 1 or -1 if the stars have since risen or fallen beyond chance, else 0; None if not tested


def earlier_periods(period: Period | None) -> dict[str, Period]:
    """For 12 months the two are one. A longer period would overlap the second, so it has only the first."""
    if period is None:
        return {}
    before, year = period.previous, period.a_year_earlier
    if year.last >= period.first:
        return {BEFORE: before}
    return {YEAR_EARLIER: year} if before.last == year.last else {BEFORE: before, YEAR_EARLIER: year}


def earlier(source: Source, scope: Scope) -> list[Earlier]:
    """Those of `earlier_periods` in which the scope's restaurants have reviews."""
    found, tried = [], earlier_periods(scope.period)
    for name, period in tried.items():
        then = totals(source, scope.during(period))
        if then.reviews and scope.period:
            periods = Comparison(period, scope.period)
            moved = shift(source, scope.during(None), periods, LEVEL / len(tried))
            side = None
            if moved and moved.periods == periods:
                side = moved.beyond_noise * (1 if moved.after > moved.before else -1)
            found.append(Earlier(name, period, then, side))
    return found


def shares_a_year_earlier(source: Source, scope: Scope) -> dict[str, float]:
    """Of each point. Empty if those dates have too few reviews, or are the period before, which `PointShare` has."""
    periods = earlier_periods(scope.period)
    made = counts(source, scope.during(periods[YEAR_EARLIER])) if len(periods) > 1 else {}
    read = made.get(READ, 0)
    return {point: made.get(point, 0) / read for point in POINTS} if read >= FEWEST_TO_COMPARE else {}

"""Whether complaints fell after an action by more than they would have anyway, from counts alone.

Two things make a plain before-and-after comparison flatter. People act after a bad spell, and bad spells pass by
themselves (regression to the mean). And complaints may be falling everywhere. Neither can be measured exactly, so the
range of the effect runs from the most cautious reading of both to the most generous.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from engine.insights.chance import rate_ratio_range
from engine.insights.shrinkage import Z_95

Outcome = Literal["worked", "eased", "worse", "unchanged", "early", "too_few"]

WORTHWHILE = 0.5  # the effect that "needs more reviews" and "unchanged" speak of: complaints halve
_DOUBTED_ERRORS = 2  # standard errors by which a year that stood out may have done so by chance
_FEWEST_ELSEWHERE = 20  # complaints before, for the other restaurants to show a trend
_MOST_NEEDED = 10  # times the reviews before; past that, more reviews after hardly narrow the range


class Count(NamedTuple):
    complaints: float = 0
    reviews: int = 0

    @property
    def share(self) -> float:
        return self.complaints / self.reviews if self.reviews else math.nan

    def plus(self, other: "Count") -> "Count":
        return Count(self.complaints + other.complaints, self.reviews + other.reviews)


NONE = Count()


@dataclass(frozen=True)
class Counts:
    """In four periods that follow each other. The action comes between `run_up` and `after`."""

    earlier: Count = NONE
    baseline: Count = NONE
    run_up: Count = NONE
    after: Count = NONE

    @property
    def before(self) -> Count:
        return self.baseline.plus(self.run_up)


@dataclass(frozen=True)
class Effect:
    """`ratio` is the share of complaints after, over the share `expected` without the action.

    Of the shares that could be expected, that is the nearest, so `ratio` is the cautious estimate. Its 95% range is
    `low` to `high`. `needed` is how many more reviews would show a halving, while that is open.
    """

    outcome: Outcome
    expected: float = math.nan
    ratio: float = math.nan
    low: float = math.nan
    high: float = math.nan
    needed: int | None = None


def effect(own: Counts, others: Counts, *, closed: bool = False) -> Effect:
    """`closed` says that no more reviews will be counted."""
    if not own.baseline.reviews or not own.before.complaints:
        return Effect("too_few")
    usual, worst, trend = usual_count(own, others), _worst(own), _trend(others)
    least, most = usual.share * min(trend.ratio, 1), min(own.before.share * max(trend.ratio, 1), 1)
    found = Effect("early", least)
    if own.after.reviews:
        expected = min(max(own.after.share, least), most)
        found = replace(
            found,
            expected=expected,
            ratio=own.after.share / expected if own.after.share != expected else 1,
            low=_range(own.after, worst if own.after.share < worst.share else own.before, trend)[0],
            high=_range(own.after, usual, trend)[1],
        )
        if found.high < 1:
            return replace(found, outcome="worked")
        if found.low > 1:
            return replace(found, outcome="worse")
        if found.low > WORTHWHILE:
            return replace(found, outcome="unchanged")
    needed = None if closed else _needed(own.after, usual, trend)
    if own.after.reviews and rate_ratio_range(*own.after, *worst)[1] < 1:
        return replace(found, outcome="eased", needed=needed)
    return replace(found, outcome="early" if needed else "too_few", needed=needed)


def usual_count(own: Counts, others: Counts) -> Count:
    """The baseline, less whatever in it may be a bad spell.

    The run-up counts only if it was no worse. A baseline above the earlier years, or without those above the other
    restaurants, may be why the action was taken: it is lowered towards them, by as much as chance could have raised it.
    With neither to go by, it is lowered by all of that.
    """
    base = min(own.before, own.baseline, key=lambda count: count.share)
    lacking = max(base.reviews // 2 - own.earlier.reviews, 0)
    stand_in = others.before.share if others.before.reviews else 0
    earlier = own.earlier.plus(Count(lacking * stand_in, lacking))
    if not earlier.reviews or earlier.share >= base.share:
        return base
    lowered = base.complaints - _DOUBTED_ERRORS * math.sqrt(base.complaints * (1 - base.share))
    return Count(max(lowered, earlier.share * base.reviews), base.reviews)


def _worst(own: Counts) -> Count:
    """The level before, if the bad spell would have lasted: the run-up's own, where that clearly stands out."""
    stands_out = own.run_up.reviews and rate_ratio_range(*own.run_up, *own.baseline)[0] > 1
    return own.run_up if stands_out else own.before


class _Trend(NamedTuple):
    ratio: float
    margin: float  # of its logarithm, for a 95% range


_NO_TREND = _Trend(1, 0)


def _trend(others: Counts) -> _Trend:
    before, after = others.before, others.after
    if before.complaints < _FEWEST_ELSEWHERE or before.share * after.reviews < _FEWEST_ELSEWHERE / 4:
        return _NO_TREND
    complaints = after.complaints + 0.5
    return _Trend(complaints / after.reviews / before.share, Z_95 * math.sqrt(1 / complaints + 1 / before.complaints))


def _range(after: Count, before: Count, trend: _Trend) -> tuple[float, float]:
    """The ratio's range, the wider of that on its own and that against the other restaurants."""
    low, high = rate_ratio_range(*after, *before)
    middle = (after.complaints + 0.5) / after.reviews / ((before.complaints + 0.5) / before.reviews)
    down, up = (
        math.hypot(math.log(end / middle), trend.margin) if 0 < end < math.inf else math.inf for end in (low, high)
    )
    return min(low, middle / trend.ratio * math.exp(-down)), max(high, middle / trend.ratio * math.exp(up))


def _needed(after: Count, usual: Count, trend: _Trend) -> int | None:
    """How many more reviews would make it clear, if they complain half as often as expected."""
    share = WORTHWHILE * usual.share * min(trend.ratio, 1)

    def is_clear(more: int) -> bool:
        return _range(after.plus(Count(share * more, more)), usual, trend)[1] < 1

    tried = range(1, _MOST_NEEDED * usual.reviews)
    place = bisect_left(tried, True, key=is_clear)
    return tried[place] if place < len(tried) else None

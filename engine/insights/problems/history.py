"""A point's share over time."""

from datetime import date, timedelta

import pandas as pd

from engine.clock import clock
from engine.insights.problems.shares import PointShare
from engine.insights.problems.tallies import READ, tally
from engine.periods import Period
from engine.source import Source

_STEPS = {3: 8, 6: 6, 12: 5}  # months in a step, and the number of steps
_A_STEP = 25  # reviews, in the middle step by size
_FEWEST = 5  # reviews in a step that is shown


def history(source: Source, found: PointShare) -> pd.DataFrame:
    """Per `period`, the oldest first: `reviews`, `read`, and their `share`, which is null where few were read.

    The steps are as short as the number of reviews and the exactness of their dates allow.
    Empty if fewer than three are known.
    """
    now, table = clock(source), pd.DataFrame(columns=["period", "reviews", "read", "share"])
    if not now:
        return table
    last = min(now.today, found.scope.period.last) if found.scope.period else now.today
    steps = [
        (months, Period(Period.ending(last, months=months * back).first, _day_before(last, months * (back - 1))))
        for months, n in _STEPS.items()
        for back in range(n, 0, -1)
    ]
    sums = ", ".join(f"sum(reviews) FILTER ({period.condition})::INT AS step{n}" for n, (_, period) in enumerate(steps))
    counts = tally(source, found.scope.during(None), f"SELECT point, {sums} FROM tallies GROUP BY ALL")
    counts = counts.set_index("point").reindex([found.point, READ]).fillna(0).astype(int).T.reset_index(drop=True)
    every = pd.DataFrame(steps, columns=["months", "period"]).assign(reviews=counts[found.point], read=counts[READ])
    for _, table in every.groupby("months"):
        if table["read"].median() >= _A_STEP and table["read"].min() > 0:
            break
    table = table.assign(share=table["reviews"] / table["read"].where(table["read"] >= _FEWEST))
    table = table[table["share"].notna().cummax()].drop(columns="months").reset_index(drop=True)
    return table if table["share"].count() >= 3 else table[:0]


def _day_before(last: date, months: int) -> date:
    return Period.ending(last, months=months).first - timedelta(1)

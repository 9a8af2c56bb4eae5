"""Actions that nobody took, recorded right after real spikes of a complaint. `claims.py` runs it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import engine
from engine.clock import clock
from engine.insights.actions.effect import Count, effect
from engine.insights.actions.records import Action
from engine.insights.actions.verdicts import verdict
from engine.insights.chance import rate_ratio_range

MOST = 300  # placebos for each length of spike
COMMON = 30  # complaints in the year before


def spikes(source: engine.Analysis, months: int) -> pd.DataFrame:
    """`venue_id`, `point`, and the `day` that starts a quarter, with a year of reviews to follow.

    Over the `months` before it, the point was made 4 times or more, and two standard errors more often than in the
    24 months before those.
    """
    now = clock(source)
    return source.query(
        f"""
        WITH worded AS (SELECT row, venue_id, date FROM kept SEMI JOIN text_lengths USING (row)),
        placed AS (
            SELECT row, venue_id, day, date >= day - INTERVAL {months} MONTH AS late
            FROM worded JOIN (SELECT DISTINCT date_trunc('quarter', date)::DATE AS day FROM worded)
                ON date < day AND date >= day - INTERVAL {months + 24} MONTH
            WHERE day + INTERVAL 12 MONTH <= $today
        ),
        sizes AS (SELECT venue_id, day, sum(late::INT) AS n, sum((NOT late)::INT) AS m FROM placed GROUP BY ALL),
        made AS (
            SELECT venue_id, day, point::VARCHAR AS point, sum(late::INT) AS x, sum((NOT late)::INT) AS y
            FROM placed JOIN (SELECT DISTINCT row, point FROM points JOIN point_catalogue USING (point)
                WHERE kind = 'complaint') USING (row)
            GROUP BY ALL
        )
        SELECT venue_id, point, day FROM (SELECT *, (x + y) / (n + m) AS p FROM made JOIN sizes USING (venue_id, day))
        WHERE x >= 4 AND m >= 20 AND x / n - y / m > 2 * sqrt(p * (1 - p) * (1 / n + 1 / m)) ORDER BY ALL
        """,
        today=now and now.today,
    )


def placebo_rates(folder: Path) -> list[dict[str, object]]:
    """How often a placebo "works", by its verdict and by a plain comparison of the spike with the time after.

    To see whether a real effect would be found, each complaint after is also dropped with a chance of a half.
    """
    source, random = engine.open_analysis(folder, read_only=True), np.random.default_rng(0)
    rows: list[dict[str, object]] = []
    for months in (3, 12) if source.has("points") else ():
        found = spikes(source, months).sample(frac=1, random_state=random).head(MOST)
        judged = [verdict(source, Action(venue_id, point, day.date())) for venue_id, point, day in found.to_numpy()]
        if not (judged := [each for each in judged if each.own.after.reviews]):
            continue
        plain, halved = [], []
        for each in judged:
            own = each.own
            plain.append(rate_ratio_range(*own.after, *(own.run_up if months == 3 else own.before))[1] < 1)
            if own.before.complaints >= COMMON:
                after = Count(random.binomial(int(own.after.complaints), 0.5), own.after.reviews)
                halved.append(effect(replace(own, after=after), each.others).outcome == "worked")
        rows.append(
            {
                "Spike": f"{months} months",
                "Placebos": len(judged),
                "Plain comparison": f"{np.mean(plain):.1%}",
                "“It worked”": f"{np.mean([each.effect.outcome == 'worked' for each in judged]):.1%}",
                f"Halving found, from {COMMON} complaints": f"{sum(halved)} of {len(halved)}",
            }
        )
    return rows

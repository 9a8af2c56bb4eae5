"""Which venues moved between two periods by more than chance explains, and the theme behind each move."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr, xlogy

from engine.insights.periods import SIDES, Periods
from engine.source import Source

FEWEST_REVIEWS = 8  # on each side
FALSE_ALARM_SHARE = 0.05  # of the alerts, on average; with nothing going on, also the chance of any alert at all
SMALLEST_MOVE = 0.15  # in stars
SMALLEST_THEME_MOVE = 0.05  # in the share of reviews that complain
_PRIOR_REVIEWS = 20


@dataclass(frozen=True)
class Changes:
    """`moves` has a row per venue that moved, the worst first.

    Its columns: `venue_id`; `n_before`, `n_after` and the mean stars `before` and `after`; `stars_moved`, False where
    only the complaints did; `worse`; and the `theme` behind it, with its `label` and the shares of reviews that
    complain of it, `faulted_before` and `faulted_after`. The theme is null where none stands out.
    """

    moves: pd.DataFrame
    compared: int  # venues with enough reviews in both periods


def changes(source: Source, periods: Periods) -> Changes:
    stars, themes = _stars(source, periods), _complaints(source, periods)
    # Half of the allowed false alarms go to the stars, and half to the many more tests of themes.
    stars["stars_moved"] = discoveries(stars["p"], FALSE_ALARM_SHARE / 2) & (
        (stars["after"] - stars["before"]).abs() >= SMALLEST_MOVE
    )
    themes["rise"] = themes["faulted_after"] - themes["faulted_before"]
    themes["moved"] = discoveries(themes["p"], FALSE_ALARM_SHARE / 2) & (themes["rise"].abs() >= SMALLEST_THEME_MOVE)

    themes = themes.merge(stars.drop(columns=["p", "n_before", "n_after"]), how="left", on="venue_id")
    by_stars = themes["stars_moved"].fillna(False).astype(bool)
    agrees = np.sign(themes["rise"]) == np.sign(themes["before"] - themes["after"])
    behind = themes[(by_stars & agrees & (themes["p"] < 0.1)) | (~by_stars & themes["moved"])]
    behind = behind.assign(weight=_weights(source, periods, behind)).sort_values(["moved", "weight"], ascending=False)
    described = ["venue_id", "theme", "label", "faulted_before", "faulted_after", "rise"]
    compared = pd.concat([stars, themes[["venue_id", "n_before", "n_after"]]]).drop_duplicates("venue_id")
    moves = compared.merge(behind.drop_duplicates("venue_id")[described], how="left", on="venue_id")
    moves["stars_moved"] = moves["stars_moved"].fillna(False).astype(bool)
    moves = moves[moves["stars_moved"] | moves["theme"].notna()]
    size = (moves["after"] - moves["before"]).where(moves["stars_moved"], -moves["rise"])
    moves = moves.assign(worse=size < 0, size=size).sort_values("size", ignore_index=True)
    return Changes(moves.drop(columns=["p", "rise"]), len(compared))


def p_values(
    n_before: pd.Series, before: pd.Series, n_after: pd.Series, after: pd.Series, dispersion: pd.Series | float = 1
) -> pd.Series:
    """Two-sided, for a difference between two means of values from 0 to 1.

    The binomial deviance allows for the skew of ratings: among five-star reviews, two one-star reviews are not the
    rare event that a t-test takes them for.
    """
    both = (n_before * before + n_after * after) / (n_before + n_after)

    def log_likelihood(mean: pd.Series) -> pd.Series:
        return xlogy(mean, mean) + xlogy(1 - mean, 1 - mean)

    gain = (
        n_before * log_likelihood(before)
        + n_after * log_likelihood(after)
        - (n_before + n_after) * log_likelihood(both)
    )
    return (2 * ndtr(-np.sqrt((2 * gain / dispersion).clip(lower=0)))).fillna(1)


def discoveries(p: pd.Series, false_share: float) -> pd.Series:
    """Which p-values pass the Benjamini-Hochberg procedure."""
    passing = p[p <= false_share * p.rank(method="max") / len(p)]
    return p <= (passing.max() if len(passing) else -1)


def _stars(source: Source, periods: Periods) -> pd.DataFrame:
    venues = source.query(
        f"""
        SELECT venue_id, count(*) FILTER (NOT is_after) AS n_before, count(*) FILTER (is_after) AS n_after,
            avg(stars) FILTER (NOT is_after) AS before, avg(stars) FILTER (is_after) AS after,
            coalesce(var_samp(stars) / nullif(avg(stars - 1) * avg(5 - stars), 0), 1) AS dispersion
        FROM (SELECT venue_id, is_after, greatest(rating, 1) AS stars FROM {SIDES} WHERE rating IS NOT NULL)
        GROUP BY ALL HAVING least(n_before, n_after) >= $fewest ORDER BY venue_id
        """,
        **periods.parameters,
        fewest=FEWEST_REVIEWS,
    )
    n, dispersion = venues["n_before"] + venues["n_after"], venues.pop("dispersion")
    dispersion = np.maximum(dispersion, (n * dispersion + _PRIOR_REVIEWS * dispersion.mean()) / (n + _PRIOR_REVIEWS))
    before, after = ((venues[side] - 1) / 4 for side in ("before", "after"))
    return venues.assign(p=p_values(venues["n_before"], before, venues["n_after"], after, dispersion))


def _complaints(source: Source, periods: Periods) -> pd.DataFrame:
    """Per venue and theme, the shares of reviews with text that complain of it, and the `p` of their difference."""
    themed = source.has("theme_mentions")
    sql = f"""
        WITH placed AS (SELECT row, venue_id, is_after FROM {SIDES} SEMI JOIN text_lengths USING (row)),
        sizes AS (
            SELECT venue_id, count(*) FILTER (NOT is_after) AS n_before, count(*) FILTER (is_after) AS n_after
            FROM placed GROUP BY ALL HAVING least(n_before, n_after) >= $fewest
        )
        SELECT venue_id, theme, label, n_before, n_after, count(*) FILTER (NOT is_after) / n_before AS faulted_before,
            count(*) FILTER (is_after) / n_after AS faulted_after
        FROM (SELECT row, theme FROM theme_mentions GROUP BY ALL HAVING round(avg(sentiment), 4) < 0)
            JOIN placed USING (row) JOIN sizes USING (venue_id) JOIN themes USING (theme)
        GROUP BY venue_id, theme, label, n_before, n_after HAVING count(*) >= 3 ORDER BY venue_id, theme
    """
    numbers = ["n_before", "faulted_before", "n_after", "faulted_after"]
    if themed:
        cells = source.query(sql, **periods.parameters, fewest=FEWEST_REVIEWS)
    else:
        cells = pd.DataFrame(columns=["venue_id", "theme", "label"], dtype="str").assign(**dict.fromkeys(numbers, 0.0))
    return cells.assign(p=p_values(*(cells[name] for name in numbers)))


def _weights(source: Source, periods: Periods, candidates: pd.DataFrame) -> pd.Series:
    """How much each candidate theme accounts for: its move in stars by the drivers model, else in complaints."""
    if candidates.empty or not source.has("driver_effects"):
        return candidates["rise"].abs()
    shifts = source.query(
        f"""
        SELECT venue_id, theme, abs(avg(effect) FILTER (is_after) - avg(effect) FILTER (NOT is_after)) AS shift
        FROM (
            FROM driver_effects
            JOIN (SELECT row, venue_id, is_after FROM {SIDES} WHERE venue_id IN (SELECT unnest($venues))) USING (row)
        ) UNPIVOT (effect FOR theme IN (COLUMNS(* EXCLUDE (row, venue_id, is_after))))
        GROUP BY ALL
        """,
        **periods.parameters,
        venues=candidates["venue_id"].unique().tolist(),
    )
    return candidates.join(shifts.set_index(["venue_id", "theme"]), on=["venue_id", "theme"])["shift"]

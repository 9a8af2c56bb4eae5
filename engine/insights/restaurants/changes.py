"""Which venues moved between two periods by more than chance explains, and the theme behind each move."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.clock import clock
from engine.insights.chance import LEVEL, discoveries, p_of_stars, p_values
from engine.insights.scope import Scope
from engine.insights.sentiment.themes import SENTIMENTS
from engine.periods import Comparison
from engine.source import Source

FEWEST_REVIEWS = 8  # on each side
SMALLEST_MOVE = 0.15  # in stars
SMALLEST_THEME_MOVE = 0.05  # in the share of reviews that complain
_PRIOR_REVIEWS = 20
_SLOW_MONTHS = 24


@dataclass(frozen=True)
class Changes:
    """`moves` has a row per venue that moved, the worst first.

    Its columns: `venue_id`; `n_before`, `n_after` and the mean stars `before` and `after`; `stars_moved`, False where
    only the complaints did; `worse`; and the `theme` behind it, with its `label` and the shares of reviews that
    complain of it, `faulted_before` and `faulted_after`. The theme is null where none stands out.
    `complaints_before` and `complaints_after` count those reviews, and `periods` is the comparison.
    """

    moves: pd.DataFrame
    compared: int  # venues with enough reviews in both periods


def latest_changes(source: Source) -> Changes:
    """Those of the last 12 months, which every page and report shows.

    The only restaurant of an analysis may have too few reviews a year to show a slide, so it is also tested over 24.
    """
    now, alone = clock(source), source.query("SELECT count(DISTINCT venue_id) = 1 FROM reviews").iloc[0, 0]
    tried = [now.compare(), *[now.compare(_SLOW_MONTHS)] * bool(alone)] if now else []
    found = [changes(source, periods, LEVEL / 2 / len(tried)) for periods in tried if periods]
    nothing = Changes(pd.DataFrame({"venue_id": [], "worse": [], "stars_moved": []}, dtype=bool), 0)
    return next((each for each in found if len(each.moves)), found[0] if found else nothing)


def changes(source: Source, periods: Comparison, level: float = LEVEL / 2) -> Changes:
    """`level` is the share of false alarms that is allowed for the stars, and again for the themes."""
    stars, themes = _stars(source, periods), _complaints(source, periods)
    stars["stars_moved"] = discoveries(stars["p"], level) & ((stars["after"] - stars["before"]).abs() >= SMALLEST_MOVE)
    themes["rise"] = themes["faulted_after"] - themes["faulted_before"]
    themes["moved"] = discoveries(themes["p"], level) & (themes["rise"].abs() >= SMALLEST_THEME_MOVE)

    themes = themes.merge(stars.drop(columns=["p", "n_before", "n_after"]), how="left", on="venue_id")
    by_stars = themes["stars_moved"].fillna(False).astype(bool)
    agrees = np.sign(themes["rise"]) == np.sign(themes["before"] - themes["after"])
    behind = themes[(by_stars & agrees & (themes["p"] < 2 * LEVEL)) | (~by_stars & themes["moved"])]
    behind = behind.sort_values(
        "p", kind="stable"
    )  # not by what passed: that depends on how many venues a filter leaves
    described = ["venue_id", "theme", "label", "rise", *themes.filter(regex="^(faulted|complaints)_")]
    compared = pd.concat([stars, themes[["venue_id", "n_before", "n_after"]]]).drop_duplicates("venue_id")
    moves = compared.merge(behind.drop_duplicates("venue_id")[described], how="left", on="venue_id")
    moves["stars_moved"] = moves["stars_moved"].fillna(False).astype(bool)
    moves = moves[moves["stars_moved"] | moves["theme"].notna()]
    size = (moves["after"] - moves["before"]).where(moves["stars_moved"], -moves["rise"])
    moves = moves.assign(worse=size < 0, size=size, periods=periods).sort_values("size", ignore_index=True)
    return Changes(moves.drop(columns=["p", "rise"]), len(compared))


@dataclass(frozen=True)
class Shift:
    periods: Comparison
    before: float
    after: float
    beyond_noise: bool


def shift(source: Source, scope: Scope) -> Shift | None:
    """The mean stars in the last 12 months and in the 12 before; None without enough ratings in both.

    For one restaurant, it is beyond noise exactly when `latest_changes` says that its stars moved.
    """
    if scope.venue_id:
        moves = latest_changes(source).moves
        for move in moves[scope.holds(moves["venue_id"]) & moves["stars_moved"]].itertuples():
            return Shift(move.periods, move.before, move.after, True)
    if not (now := clock(source)) or not (periods := now.compare()):
        return None
    both = scope.query(
        source,
        f"""
        SELECT count(rating) FILTER (NOT is_after) AS n_before, avg(rating) FILTER (NOT is_after) AS before,
            count(rating) FILTER (is_after) AS n_after, avg(rating) FILTER (is_after) AS after,
            var_samp(rating) AS variance
        FROM {periods.sides} HAVING least(n_before, n_after) >= $fewest
        """,
        fewest=FEWEST_REVIEWS,
    )
    if both.empty:
        return None
    clear = scope.venue_id is None and p_of_stars(*(both[name] for name in both))[0] < LEVEL
    return Shift(periods, both["before"][0], both["after"][0], bool(clear))


def _stars(source: Source, periods: Comparison) -> pd.DataFrame:
    venues = source.query(
        f"""
        SELECT venue_id, count(*) FILTER (NOT is_after) AS n_before, count(*) FILTER (is_after) AS n_after,
            avg(rating) FILTER (NOT is_after) AS before, avg(rating) FILTER (is_after) AS after,
            coalesce(var_samp(stars) / nullif(avg(stars - 1) * avg(5 - stars), 0), 1) AS dispersion
        FROM (SELECT *, greatest(rating, 1) AS stars FROM {periods.sides} WHERE rating IS NOT NULL)
        GROUP BY ALL HAVING least(n_before, n_after) >= $fewest ORDER BY venue_id
        """,
        fewest=FEWEST_REVIEWS,
    )
    n, dispersion = venues["n_before"] + venues["n_after"], venues.pop("dispersion")
    dispersion = np.maximum(dispersion, (n * dispersion + _PRIOR_REVIEWS * dispersion.mean()) / (n + _PRIOR_REVIEWS))
    before, after = ((venues[side] - 1) / 4 for side in ("before", "after"))
    return venues.assign(p=p_values(venues["n_before"], before, venues["n_after"], after, dispersion))


def _complaints(source: Source, periods: Comparison) -> pd.DataFrame:
    """Per venue and theme, the shares of reviews with text that complain of it, and the `p` of their difference."""
    themed = source.has("theme_mentions")
    sql = f"""
        WITH placed AS (SELECT row, venue_id, is_after FROM {periods.sides} SEMI JOIN text_lengths USING (row)),
        sizes AS (
            SELECT venue_id, count(*) FILTER (NOT is_after) AS n_before, count(*) FILTER (is_after) AS n_after
            FROM placed GROUP BY ALL HAVING least(n_before, n_after) >= $fewest
        )
        SELECT venue_id, theme, label, n_before, n_after,
            count(*) FILTER (NOT is_after) AS complaints_before, complaints_before / n_before AS faulted_before,
            count(*) FILTER (is_after) AS complaints_after, complaints_after / n_after AS faulted_after
        FROM (SELECT row, theme FROM {SENTIMENTS} WHERE sentiment < 0)
            JOIN placed USING (row) JOIN sizes USING (venue_id) JOIN themes USING (theme)
        GROUP BY venue_id, theme, label, n_before, n_after HAVING count(*) >= 3 ORDER BY venue_id, theme
    """
    numbers = ["n_before", "faulted_before", "n_after", "faulted_after"]
    if themed:
        cells = source.query(sql, fewest=FEWEST_REVIEWS)
    else:
        cells = pd.DataFrame(columns=["venue_id", "theme", "label"], dtype="str").assign(**dict.fromkeys(numbers, 0.0))
    return cells.assign(p=p_values(*(cells[name] for name in numbers)))

"""Which venues moved between two periods by more than chance explains, and the complaint behind each move."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.clock import clock
from engine.insights.chance import LEVEL, could_pass, discoveries, p_of_stars, p_values
from engine.insights.problems.tallies import VAGUE
from engine.insights.scope import Scope
from engine.insights.sentiment.themes import MENTIONS
from engine.periods import Comparison
from engine.reader.points import COMPLAINT, POINTS
from engine.source import Source, recalled

FEWEST_REVIEWS = 8  # on each side
SMALLEST_MOVE = 0.15  # in stars
SMALLEST_THEME_MOVE, SMALLEST_POINT_MOVE = 0.05, 0.03  # in the share of reviews that complain
WATCHED = 0.02  # the p, not allowing for the number of tests, under which a turn for the worse is worth watching
_FEWEST_WATCHED = 3  # reviews in the later period, and complaints
_FEWEST_NAMED = 4  # complaints, to be named as what is behind a move
_RISE_PER_STAR = 0.1  # in their share; a smaller one accounts for too little of a move in stars
_ENOUGH = f"n_before >= {FEWEST_REVIEWS} AND n_after >= {_FEWEST_WATCHED}"
_COMPLAINTS = {key: point.label for key, point in POINTS.items() if point.kind == COMPLAINT}
_PRIOR_REVIEWS = 20
_SLOW_MONTHS = 24


@dataclass(frozen=True)
class Changes:
    """`moves` has a row per venue that moved, the worst first.

    Its columns: `venue_id`; `n_before`, `n_after` and the mean stars `before` and `after`; `stars_moved`, False where
    only the complaints did; `worse`; and the complaint behind it: its `theme`, null where none stands out, and its
    `point`, null where only the theme does. `label` names the narrower. `complaints_before` and `complaints_after` of
    `worded_before` and `worded_after` reviews make it, which are the shares `faulted_before` and `faulted_after`.
    `periods` is the comparison.

    `watch` has the same columns, for turns for the worse that chance may well explain, the least likely first.
    """

    moves: pd.DataFrame
    watch: pd.DataFrame
    compared: list[str]  # the venues with enough reviews in both periods


@recalled
def latest_changes(source: Source) -> Changes:
    """Those of the last 12 months, which every page and report shows.

    The only restaurant of an analysis may have too few reviews a year to show a slide, so it is also tested over 24.
    """
    now, alone = clock(source), source.query("SELECT count(DISTINCT venue_id) = 1 FROM reviews").iloc[0, 0]
    tried = [now.compare(), *[now.compare(_SLOW_MONTHS)] * bool(alone)] if now else []
    found = [changes(source, periods, LEVEL / 2 / len(tried)) for periods in tried if periods]
    none = pd.DataFrame({"venue_id": [], "worse": [], "stars_moved": []}, dtype=bool)
    return next((each for each in found if len(each.moves)), found[0] if found else Changes(none, none, []))


def changes(source: Source, periods: Comparison, level: float = LEVEL / 2) -> Changes:
    """`level` is the share of false alarms that is allowed for the stars, and again for the complaints."""
    if 4 * periods.after.days < periods.before.days:  # the test flatters a few reviews that are set against many
        level /= 2
    stars, cells = _stars(source, periods), _complaints(source, periods)
    stars["large"] = (stars["after"] - stars["before"]).abs() >= SMALLEST_MOVE
    cells["large"] = cells["rise"].abs() >= np.where(cells["point"].isna(), SMALLEST_THEME_MOVE, SMALLEST_POINT_MOVE)

    stars_p = stars["p"].where(stars["n_after"] >= FEWEST_REVIEWS)
    cells_p = cells["p"].where(could_pass(_least_p(cells).where(cells["n_after"] >= FEWEST_REVIEWS), level))
    moves = _moves(
        stars, discoveries(stars_p, level) & stars["large"], cells, discoveries(cells_p, level) & cells["large"]
    )
    hints = _moves(
        stars,
        stars["large"] & (stars["p"] < WATCHED) & (stars["after"] < stars["before"]),
        cells,
        cells["large"] & (cells["p"] < WATCHED) & (cells["rise"] > 0) & (cells["complaints_after"] >= _FEWEST_WATCHED),
    )
    watch = hints[~hints["venue_id"].isin(moves["venue_id"])].sort_values(["p", "venue_id"], ignore_index=True)
    tested = pd.concat([stars, cells])
    return Changes(
        moves.sort_values(["size", "venue_id"], ignore_index=True).drop(columns="p").assign(periods=periods),
        watch.drop(columns="p").assign(periods=periods),
        tested["venue_id"][tested["n_after"] >= FEWEST_REVIEWS].unique().tolist(),
    )


def _least_p(cells: pd.DataFrame) -> pd.Series:
    """What each p would be with as many of its complaints as fit in one of the periods."""
    total, n_before, n_after = (
        cells["complaints_before"] + cells["complaints_after"],
        cells["n_before"],
        cells["n_after"],
    )
    one, other = (
        p_values(n_before, early / n_before, n_after, (total - early) / n_after)
        for early in (total.clip(upper=n_before), total - total.clip(upper=n_after))
    )
    return one.clip(upper=other)


def _moves(stars: pd.DataFrame, stars_moved: pd.Series, cells: pd.DataFrame, moved: pd.Series) -> pd.DataFrame:
    """A row for each venue whose stars or complaints moved, with the complaint behind that.

    That is the specific point that moved furthest, if any moved notably; else whatever moved most clearly.
    """
    stars = stars.assign(stars_moved=stars_moved).set_index("venue_id")
    fall = cells["venue_id"].map((stars["before"] - stars["after"])[stars["stars_moved"]]).astype(float)
    notable = cells["p"] < 2 * LEVEL
    nameable = cells[["complaints_before", "complaints_after"]].max(axis=1) >= _FEWEST_NAMED
    with_the_stars = notable & nameable & (cells["rise"] / fall >= _RISE_PER_STAR)
    # By p, not by what passed: that depends on how many venues a filter leaves.
    clearest = cells[with_the_stars | (fall.isna() & moved)].sort_values("p", kind="stable").drop_duplicates("venue_id")
    lead = clearest.set_index("venue_id").reindex(cells["venue_id"]).set_axis(cells.index)
    in_its_theme = notable & (cells["theme"] == lead["theme"]) & (np.sign(cells["rise"]) == np.sign(lead["rise"]))
    specific = cells[
        (with_the_stars | in_its_theme) & cells["point"].notna() & ~cells["point"].isin(VAGUE) & nameable
    ].sort_values("rise", key=abs, ascending=False, kind="stable")
    named = pd.concat([specific, clearest]).drop_duplicates("venue_id").set_index("venue_id")
    named["p"] = clearest.set_index("venue_id")["p"]

    ids = stars.index[stars["stars_moved"]].union(named.index)
    stars, named = stars.reindex(ids), named.reindex(ids)
    by_stars = stars["stars_moved"].fillna(False).astype(bool)
    size = (stars["after"] - stars["before"]).where(by_stars, -named["rise"])
    counts = {name: stars[name].fillna(named[name]) for name in ("n_before", "n_after")}
    described = named[["theme", "point", "label", *named.filter(regex="^(faulted|complaints)_")]]
    moves = stars[["before", "after"]].assign(**counts, stars_moved=by_stars).join(described)
    return moves.assign(
        worded_before=named["n_before"],
        worded_after=named["n_after"],
        worse=size < 0,
        size=size,
        p=stars["p"].where(by_stars, named["p"]),
    ).reset_index(names="venue_id")


@dataclass(frozen=True)
class Shift:
    periods: Comparison
    before: float
    after: float
    beyond_noise: bool


def shift(source: Source, scope: Scope, periods: Comparison | None = None, level: float = LEVEL) -> Shift | None:
    """The mean stars in two periods, by default the last 12 months and the 12 before; None without enough ratings.

    For one restaurant, it is beyond noise exactly when `latest_changes`, or `changes`, says that its stars moved.
    For several, `level` is the share of false alarms that is allowed.
    """
    latest = now.compare() if (now := clock(source)) else None
    if not (periods := periods or latest):
        return None
    if scope.venue_id:
        moves = (latest_changes(source) if periods == latest else changes(source, periods)).moves
        for move in moves[scope.holds(moves["venue_id"]) & moves["stars_moved"]].itertuples():
            return Shift(move.periods, move.before, move.after, True)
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
    clear = scope.venue_id is None and p_of_stars(*(both[name] for name in both))[0] < level
    return Shift(periods, both["before"][0], both["after"][0], bool(clear))


def _stars(source: Source, periods: Comparison) -> pd.DataFrame:
    venues = source.query(
        f"""
        SELECT venue_id, count(*) FILTER (NOT is_after) AS n_before, count(*) FILTER (is_after) AS n_after,
            avg(rating) FILTER (NOT is_after) AS before, avg(rating) FILTER (is_after) AS after,
            coalesce(var_samp(stars) / nullif(avg(stars - 1) * avg(5 - stars), 0), 1) AS dispersion
        FROM (SELECT *, greatest(rating, 1) AS stars FROM {periods.sides} WHERE rating IS NOT NULL)
        GROUP BY ALL HAVING {_ENOUGH} ORDER BY venue_id
        """
    )
    n, dispersion = venues["n_before"] + venues["n_after"], venues.pop("dispersion")
    dispersion = np.maximum(dispersion, (n * dispersion + _PRIOR_REVIEWS * dispersion.mean()) / (n + _PRIOR_REVIEWS))
    before, after = ((venues[side] - 1) / 4 for side in ("before", "after"))
    return venues.assign(p=p_values(venues["n_before"], before, venues["n_after"], after, dispersion))


def _complaints(source: Source, periods: Comparison) -> pd.DataFrame:
    """Per venue and complaint, the shares of reviews with text that make it, their `rise` and its `p`.

    A complaint is a `point` or, where that is null, anything about its `theme`.
    """
    sql = f"""
        WITH placed AS (SELECT row, venue_id, is_after FROM {periods.sides} SEMI JOIN text_lengths USING (row)),
        sizes AS (
            SELECT venue_id, count(*) FILTER (NOT is_after) AS n_before, count(*) FILTER (is_after) AS n_after
            FROM placed GROUP BY ALL HAVING {_ENOUGH}
        ),
        made AS (
            SELECT DISTINCT row, venue_id, is_after, theme, unnest([NULL, point::VARCHAR]) AS point
            FROM {MENTIONS} JOIN placed USING (row) WHERE sentiment < 0
        )
        SELECT venue_id, theme, point, label, n_before, n_after,
            count(*) FILTER (NOT is_after) AS complaints_before, complaints_before / n_before AS faulted_before,
            count(*) FILTER (is_after) AS complaints_after, complaints_after / n_after AS faulted_after
        FROM made JOIN sizes USING (venue_id) JOIN themes USING (theme)
        WHERE point IS NULL OR list_contains($points, point)
        GROUP BY venue_id, theme, point, label, n_before, n_after HAVING count(*) >= 3 ORDER BY venue_id, theme, point
    """
    numbers = ["n_before", "faulted_before", "n_after", "faulted_after"]
    if source.has("theme_mentions"):
        cells = source.query(sql, points=list(_COMPLAINTS))
    else:
        cells = pd.DataFrame(columns=["venue_id", "theme", "point", "label"], dtype="str")
        cells = cells.assign(**dict.fromkeys([*numbers, "complaints_before", "complaints_after"], 0.0))
    return cells.assign(
        label=cells["point"].map(_COMPLAINTS).astype("str").fillna(cells["label"]),
        rise=cells["faulted_after"] - cells["faulted_before"],
        p=p_values(*(cells[name] for name in numbers)),
    )

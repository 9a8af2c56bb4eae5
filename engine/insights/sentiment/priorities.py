"""What each theme costs or earns a venue in stars, from the drivers model. These are associations, not causes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.clock import recent
from engine.insights.chance import p_of_stars, sides, sides_of_ranges
from engine.insights.reviews.search import Search
from engine.insights.scope import ALL, Scope
from engine.insights.sentiment.themes import SENTIMENTS
from engine.insights.shrinkage import Z_95
from engine.periods import Period
from engine.source import Source

FEWEST_COMPLAINTS = 3  # behind anything called a priority
SMALLEST_GAP = 0.02  # in stars
_SMALLEST_COST = 0.005  # less would read as 0.00
_PRIOR_REVIEWS = 5

# Mentions are summed apart: joining them to a line for every review and theme takes twice as long.
# The counts are of all reviews with text, as everywhere else. The effects need a rating too.
_CELLS = f"""
    WITH rated AS MATERIALIZED (FROM driver_effects JOIN (SELECT row, venue_id FROM kept) USING (row)),
    sizes AS (SELECT venue_id, count(*) AS reviews FROM kept SEMI JOIN text_lengths USING (row) GROUP BY ALL),
    whole AS (
        SELECT venue_id, theme, count(*) AS rated, avg(effect) AS effect, var_samp(effect) AS variance
        FROM (UNPIVOT rated ON COLUMNS(* EXCLUDE (row, venue_id)) INTO NAME theme VALUE effect) GROUP BY ALL
    ), mentions AS (
        SELECT venue_id, theme, sentiment, praises, effects[list_position($groups, theme)] AS effect
        FROM {SENTIMENTS} JOIN (SELECT row, venue_id FROM kept) USING (row)
        LEFT JOIN (SELECT row, [*COLUMNS(* EXCLUDE (row, venue_id))] AS effects FROM rated) USING (row)
    ), said AS (
        SELECT venue_id, theme, count(effect) AS n, sum(effect) AS total,
            count(effect) FILTER (sentiment < 0) AS n_lost, sum(effect) FILTER (sentiment < 0) AS lost,
            count(*) FILTER (praises) AS liked, count(*) FILTER (sentiment < 0) AS disliked
        FROM mentions GROUP BY ALL
    )
    SELECT venue_id, theme, label, reviews, rated, effect, variance, coalesce(liked, 0) AS praised,
        coalesce(disliked, 0) AS faulted, coalesce(n_lost, 0) AS rated_faults, coalesce(lost, 0) AS when_faulted,
        rated - coalesce(n, 0) AS silent, if(silent > 0, rated * effect - coalesce(total, 0), 0) AS when_silent
    FROM whole JOIN sizes USING (venue_id) JOIN themes USING (theme) LEFT JOIN said USING (venue_id, theme)
    ORDER BY venue_id, theme
"""
_FAULTED = f"""
    WITH rated AS (SELECT row, rating FROM kept SEMI JOIN text_lengths USING (row) WHERE rating IS NOT NULL),
    whole AS (SELECT count(*) AS everyone, sum(rating) AS total, var_samp(rating) AS variance FROM rated)
    SELECT theme, count(*) AS n, avg(rating) AS stars, everyone - n AS n_others,
        (total - sum(rating)) / nullif(n_others, 0) AS others, variance
    FROM {SENTIMENTS} JOIN rated USING (row), whole WHERE sentiment < 0 GROUP BY theme, everyone, total, variance
"""


def costly_themes(source: Source) -> list[str]:
    """The themes whose complaints come with fewer stars than other reviews do, beyond chance.

    A model shares out the stars even when they are noise, so no other theme is said to cost or earn any.
    """
    themes = source.query(_FAULTED).set_index("theme")
    p = p_of_stars(*(themes[name] for name in themes)).where(themes["n"] >= FEWEST_COMPLAINTS)
    return sorted(themes.index[sides(themes["stars"] - themes["others"], p) < 0])


def recent_gaps(source: Source) -> pd.DataFrame | None:
    """The `theme_gaps` that every page and report shows: a fault mended long ago is no priority.

    None without the drivers model.
    """
    return theme_gaps(source, ALL.during(recent(source))) if source.has("driver_effects") else None


def theme_gaps(source: Source, scope: Scope) -> pd.DataFrame:
    """A row per `venue_id` and `theme`: its `label`, the `period`, the `reviews` with text in it, and how many
    `praised` or `faulted` the theme.

    `effect` is the theme's mean SHAP value at the venue, and `gap` that less the mean at all other venues, pulled
    towards zero for few reviews, with its 95% range `low` to `high`; null without other venues. `side` is 1 or -1
    for a gap beyond chance. `cost` is how much higher the venue's average would be if the reviews that fault the theme
    had not mentioned it; zero unless it is one of the `costly_themes`, which `costly` marks.
    """
    groups = source.query("SELECT * EXCLUDE row FROM driver_effects LIMIT 0").columns.tolist()
    cells = scope.everywhere.query(source, _CELLS, groups=groups)
    n, theme = cells["rated"], cells["theme"]
    costly = theme.isin(costly_themes(source))

    def total(values: pd.Series) -> pd.Series:
        return values.groupby(theme).transform("sum")

    unmentioned = (total(cells.pop("when_silent")) / total(cells.pop("silent"))).fillna(0)
    cost = ((cells.pop("rated_faults") * unmentioned - cells.pop("when_faulted")) / n).clip(lower=0).where(costly, 0)
    n_peers = (total(n) - n).where(lambda count: count > 0)
    raw = cells["effect"] - (total(n * cells["effect"]) - n * cells["effect"]) / n_peers
    # A venue with a problem varies more than its peers do, so the larger of the two variances is used.
    variance = cells.pop("variance").fillna(0)
    variance = np.maximum(variance, total((n - 1) * variance) / total(n - 1))
    margin = Z_95 * np.sqrt(variance * (1 / n + 1 / n_peers))
    trust = n / (n + _PRIOR_REVIEWS)
    cells = cells.assign(gap=trust * raw, low=trust * (raw - margin), high=trust * (raw + margin))
    cells = cells.assign(cost=cost, costly=costly, period=scope.period)
    cells = cells.assign(side=_sides(cells, "gap"))
    return cells[scope.holds(cells["venue_id"])].reset_index(drop=True)


def _sides(cells: pd.DataFrame, column: str) -> pd.Series:
    tested = cells[column].where(cells["costly"] & (cells["rated"] >= _PRIOR_REVIEWS))
    return sides_of_ranges(tested, cells["low"], cells["high"]).where(tested.abs() >= SMALLEST_GAP, 0)


@dataclass(frozen=True)
class Priority:
    venue_id: str
    period: Period | None
    theme: str
    label: str
    stars: float  # lost: against the other venues if `against_peers`, else to the complaints themselves
    against_peers: bool
    faulted: int
    reviews: int

    @property
    def evidence(self) -> Search:
        """The `faulted` reviews."""
        return Search(scope=Scope.of(self.venue_id, self.period), theme=self.theme, tone=-1)


def priorities(gaps: pd.DataFrame) -> dict[str, Priority]:
    """What each venue in `theme_gaps` should fix first.

    That is the theme where it is furthest behind the others beyond noise; if there is none, the one whose complaints
    cost the most, less any lead on it, of those on which it is not clearly ahead. A venue with too few complaints has
    no entry.
    """
    faulted = gaps[(gaps["faulted"] >= FEWEST_COMPLAINTS) & gaps["costly"] & (gaps["side"] <= 0)]
    behind = faulted["side"] < 0
    ranked = faulted.assign(against_peers=behind, stars=(-faulted["gap"]).where(behind, faulted["cost"]))
    ranked["net"] = ranked["stars"] - ranked["gap"].clip(lower=0).fillna(0)
    first = (
        ranked[ranked["stars"] >= _SMALLEST_COST]
        .sort_values(["against_peers", "net"], ascending=False)
        .drop_duplicates("venue_id")
    )
    return {row["venue_id"]: Priority(**row) for row in first[list(Priority.__annotations__)].to_dict("records")}


def strengths(gaps: pd.DataFrame) -> dict[str, str]:
    """The label of the theme on which each venue is furthest ahead beyond noise, where there is one."""
    ahead = gaps[(gaps["side"] > 0) & (gaps["praised"] >= FEWEST_COMPLAINTS)]
    return ahead.sort_values("gap").set_index("venue_id")["label"].to_dict()


def costs(gaps: pd.DataFrame) -> pd.DataFrame:
    """Over all the venues in `theme_gaps`, the costliest first: `theme`, `label`, `reviews`, `faulted` and `cost`."""
    summed = (
        gaps.assign(cost=gaps["cost"] * gaps["rated"])
        .groupby(["theme", "label"])[["reviews", "rated", "faulted", "cost"]]
        .sum()
    )
    summed["cost"] /= summed.pop("rated")
    return (
        summed[(summed["faulted"] >= FEWEST_COMPLAINTS) & (summed["cost"] >= _SMALLEST_COST)]
        .sort_values("cost", ascending=False)
        .reset_index()
    )


def rival_gaps(gaps: pd.DataFrame, venue_id: str, rivals: list[str]) -> pd.DataFrame:
    """Per theme, the venue's `lead` in stars over the mean of `rivals`, with its range and `side`; the worst first."""
    cells = gaps.assign(variance=((gaps["high"] - gaps["gap"]) / Z_95) ** 2).set_index(["theme", "label"])
    own = cells[cells["venue_id"] == venue_id]
    others = cells[cells["venue_id"].isin(rivals) & (cells["venue_id"] != venue_id)].groupby(level=[0, 1])
    lead = own["gap"] - others["gap"].mean()
    margin = Z_95 * np.sqrt(own["variance"] + others["variance"].mean() / others.size())
    table = own.assign(lead=lead, low=lead - margin, high=lead + margin).dropna(subset="low")
    return table.assign(side=_sides(table, "lead")).sort_values("lead").reset_index()


def beaten_on(leads: pd.DataFrame) -> str:
    """The one or two themes of `rival_gaps` on which the rivals are furthest ahead beyond noise, as a phrase."""
    return " and ".join(leads["label"][leads["side"] < 0].str.lower()[:2])


def widest_difference(gaps: pd.DataFrame) -> str | None:
    """The label of the theme on which these venues differ most, of those where two of them differ beyond chance."""
    pairs = gaps.merge(gaps, on=["theme", "label", "costly"]).query("venue_id_x < venue_id_y")
    margin = np.hypot(pairs["high_x"] - pairs["gap_x"], pairs["high_y"] - pairs["gap_y"])
    lead = (pairs["gap_x"] - pairs["gap_y"]).abs()
    pairs = pairs.assign(
        lead=lead, low=lead - margin, high=lead + margin, rated=pairs[["rated_x", "rated_y"]].min(axis=1)
    )
    clear = pairs[_sides(pairs, "lead") != 0]
    return str(clear["label"][clear["lead"].idxmax()]) if len(clear) else None

"""What each theme costs or earns a venue in stars, from the drivers model. These are associations, not causes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.insights.sentiment.themes import SENTIMENTS
from engine.insights.shrinkage import Z_95
from engine.source import Source

FEWEST_COMPLAINTS = 3  # behind anything called a priority
SMALLEST_GAP = 0.02  # in stars
RECENT_REVIEWS = 60
_PRIOR_REVIEWS = 5

# A fault mended long ago is no priority, so a venue is judged on the data's last year, or on its latest reviews.
_RECENT = """(
    SELECT row, venue_id FROM kept SEMI JOIN driver_effects USING (row)
    QUALIFY date > (SELECT max(date) FROM kept) - INTERVAL 12 MONTH
        OR rank() OVER (PARTITION BY venue_id ORDER BY date DESC NULLS LAST) <= $recent
)"""
# Mentions are summed apart: joining them to a line for every review and theme takes twice as long.
_CELLS = f"""
    WITH recent AS MATERIALIZED (FROM driver_effects JOIN {_RECENT} USING (row)),
    whole AS (
        SELECT venue_id, theme, count(*) AS reviews, avg(effect) AS effect, var_samp(effect) AS variance
        FROM (UNPIVOT recent ON COLUMNS(* EXCLUDE (row, venue_id)) INTO NAME theme VALUE effect) GROUP BY ALL
    ), mentions AS (
        SELECT venue_id, theme, sentiment, effects[list_position($groups, theme)] AS effect
        FROM {SENTIMENTS}
        JOIN (SELECT row, venue_id, [*COLUMNS(* EXCLUDE (row, venue_id))] AS effects FROM recent) USING (row)
    ), said AS (
        SELECT venue_id, theme, count(*) AS n, sum(effect) AS total, sum(effect) FILTER (sentiment < 0) AS lost,
            count(*) FILTER (sentiment > 0) AS liked, count(*) FILTER (sentiment < 0) AS disliked
        FROM mentions GROUP BY ALL
    )
    SELECT venue_id, theme, label, reviews, effect, variance, coalesce(liked, 0) AS praised,
        coalesce(disliked, 0) AS faulted, coalesce(lost, 0) AS when_faulted, reviews - coalesce(n, 0) AS silent,
        if(silent > 0, reviews * effect - coalesce(total, 0), 0) AS when_silent
    FROM whole JOIN themes USING (theme) LEFT JOIN said USING (venue_id, theme) ORDER BY venue_id, theme
"""


def theme_gaps(source: Source) -> pd.DataFrame:
    """A row per `venue_id` and `theme`, with its `label`, its recent `reviews`, how many `praised` or `faulted` it.

    `effect` is the theme's mean SHAP value at the venue, and `gap` that less the mean at all other venues, pulled
    towards zero for few reviews, with its 95% range `low` to `high`; null without other venues. `cost` is how much
    higher the venue's average would be if the reviews that fault the theme had not mentioned it.
    """
    groups = source.query("SELECT * EXCLUDE row FROM driver_effects LIMIT 0").columns.tolist()
    cells = source.query(_CELLS, recent=RECENT_REVIEWS, groups=groups)
    n, theme = cells["reviews"], cells["theme"]

    def total(values: pd.Series) -> pd.Series:
        return values.groupby(theme).transform("sum")

    unmentioned = (total(cells.pop("when_silent")) / total(cells.pop("silent"))).fillna(0)
    cells["cost"] = ((cells["faulted"] * unmentioned - cells.pop("when_faulted")) / n).clip(lower=0)
    n_peers = (total(n) - n).where(lambda count: count > 0)
    raw = cells["effect"] - (total(n * cells["effect"]) - n * cells["effect"]) / n_peers
    # A venue with a problem varies more than its peers do, so the larger of the two variances is used.
    variance = cells.pop("variance").fillna(0)
    variance = np.maximum(variance, total((n - 1) * variance) / total(n - 1))
    margin = Z_95 * np.sqrt(variance * (1 / n + 1 / n_peers))
    trust = n / (n + _PRIOR_REVIEWS)
    return cells.assign(gap=trust * raw, low=trust * (raw - margin), high=trust * (raw + margin))


@dataclass(frozen=True)
class Priority:
    theme: str
    label: str
    stars: float  # lost: against the other venues if `against_peers`, else to the complaints themselves
    against_peers: bool
    faulted: int
    reviews: int


def priorities(gaps: pd.DataFrame) -> dict[str, Priority]:
    """What each venue in `theme_gaps` should fix first.

    That is the theme where it is furthest behind the others beyond noise; if there is none, the one whose complaints
    cost the most, less any lead on it, of those on which it is not clearly ahead. A venue with too few complaints has
    no entry.
    """
    faulted = gaps[(gaps["faulted"] >= FEWEST_COMPLAINTS) & ~(gaps["low"] > 0)]
    behind = (faulted["high"] < 0) & (faulted["gap"] <= -SMALLEST_GAP)
    ranked = faulted.assign(against_peers=behind, stars=(-faulted["gap"]).where(behind, faulted["cost"]))
    ranked["net"] = ranked["stars"] - ranked["gap"].clip(lower=0).fillna(0)
    first = (
        ranked[ranked["stars"] >= 0.005]
        .sort_values(["against_peers", "net"], ascending=False)
        .drop_duplicates("venue_id")
    )
    return {
        row.pop("venue_id"): Priority(**row)
        for row in first[["venue_id", *Priority.__annotations__]].to_dict("records")
    }


def strengths(gaps: pd.DataFrame) -> dict[str, str]:
    """The label of the theme on which each venue is furthest ahead beyond noise, where there is one."""
    ahead = gaps[(gaps["low"] > 0) & (gaps["gap"] >= SMALLEST_GAP) & (gaps["praised"] >= FEWEST_COMPLAINTS)]
    return ahead.sort_values("gap").set_index("venue_id")["label"].to_dict()


def costs(gaps: pd.DataFrame) -> pd.DataFrame:
    """Over all the venues in `theme_gaps`, the costliest first: `theme`, `label`, `reviews`, `faulted` and `cost`."""
    summed = (
        gaps.assign(cost=gaps["cost"] * gaps["reviews"])
        .groupby(["theme", "label"])[["reviews", "faulted", "cost"]]
        .sum()
    )
    summed["cost"] /= summed["reviews"]
    return summed[summed["faulted"] > 0].sort_values("cost", ascending=False).reset_index()


def rival_gaps(gaps: pd.DataFrame, venue_id: str, rivals: list[str]) -> pd.DataFrame:
    """Per theme, the venue's `lead` in stars over the mean of `rivals`, with its 95% range; the worst first."""
    cells = gaps.assign(variance=((gaps["high"] - gaps["gap"]) / Z_95) ** 2).set_index(["theme", "label"])
    own = cells[cells["venue_id"] == venue_id]
    others = cells[cells["venue_id"].isin(rivals) & (cells["venue_id"] != venue_id)].groupby(level=[0, 1])
    lead = own["gap"] - others["gap"].mean()
    margin = Z_95 * np.sqrt(own["variance"] + others["variance"].mean() / others.size())
    table = own[["faulted", "praised"]].assign(lead=lead, low=lead - margin, high=lead + margin)
    return table.dropna().sort_values("lead").reset_index()


def beaten_on(leads: pd.DataFrame) -> str:
    """The one or two themes of `rival_gaps` on which the rivals are furthest ahead beyond noise, as a phrase."""
    return " and ".join(leads["label"][(leads["high"] < 0) & (leads["lead"] <= -SMALLEST_GAP)].str.lower()[:2])

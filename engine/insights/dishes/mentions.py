"""Which dishes guests name, and how many liked them.

A review has one opinion of a dish: the sign of the summed sentiment of its mentions. *Liked* is the share of those
opinions that are praise, and `estimate` is that share shrunk for volume.
"""

from dataclasses import dataclass, replace
from typing import Any, Literal

import pandas as pd

from engine.insights.restaurants.ratings import OF_VENUE
from engine.insights.restaurants.venues import venue_labels
from engine.insights.shrinkage import shrink
from engine.source import Source

FEWEST_OPINIONS = 5  # for a place in any ranking
MAPPED = 40  # the most named dishes, of which the upper half count as popular

Group = Literal["food", "drinks", "other"]
_ROLES: dict[Group | None, list[str]] = {
    "food": ["dish", "ingredient"],
    "drinks": ["drink"],
    "other": ["condiment", "course"],
}


@dataclass(frozen=True, kw_only=True)
class Scope:
    """Which mentions count. With `rolled_up`, a mention counts for its family: "pepperoni pizza" for pizza."""

    group: Group | None = "food"
    rolled_up: bool = False
    dish: str | None = None
    venue_id: str | None = None
    cuisine: str | None = None
    user_id: str | None = None

    @property
    def parameters(self) -> dict[str, Any]:
        """The values that MENTIONS and OPINIONS bind."""
        named = {"roles": _ROLES.get(self.group), "rolled_up": self.rolled_up, "dish": self.dish}
        return named | {"venue": self.venue_id, "cuisine": self.cuisine, "guest": self.user_id}


FOOD = Scope()
MENTIONS = f"""(
    SELECT row, start, stop, sentiment, role, venue_id, cuisine, date, m.dish AS variant,
        CASE WHEN $rolled_up THEN family ELSE m.dish END AS dish
    FROM dish_mentions m JOIN (SELECT row, venue_id, user_id, date FROM kept) USING (row)
        JOIN (SELECT venue_id, cuisine FROM venues) USING (venue_id)
    WHERE ($roles::VARCHAR[] IS NULL OR list_contains($roles, role)) AND {OF_VENUE}
        AND ($dish::VARCHAR IS NULL OR CASE WHEN $rolled_up THEN family ELSE m.dish END = $dish)
        AND ($cuisine::VARCHAR IS NULL OR cuisine = $cuisine) AND ($guest::VARCHAR IS NULL OR user_id = $guest)
)"""
OPINIONS = f"""(
    SELECT row, venue_id, cuisine, date, dish, CASE WHEN sum(sentiment) != 0 THEN (sum(sentiment) > 0)::INT END AS likes
    FROM {MENTIONS} GROUP BY ALL
)"""
_TALLY = "count(*) AS reviews, count(likes) AS opinions, avg(likes) AS liked, var_samp(likes) AS variance"


def totals(source: Source, scope: Scope) -> pd.Series:
    """`dishes`, the `reviews` that name one, `opinions`, and the share `liked`."""
    sql = "SELECT count(DISTINCT dish) dishes, count(DISTINCT row) reviews, count(likes) opinions, avg(likes) liked"
    return source.query(f"{sql} FROM {OPINIONS}", **scope.parameters).iloc[0]


def offered(source: Source, scope: Scope, *, limit: int) -> list[str]:
    """Names to choose from: the most named, with prepared dishes first."""
    most = (
        f"SELECT dish, count(*) AS n, min(role) AS role FROM {MENTIONS} GROUP BY ALL ORDER BY n DESC, dish LIMIT $limit"
    )
    sql = f"SELECT dish FROM ({most}) ORDER BY role != 'dish', n DESC, dish"
    return source.query(sql, **scope.parameters, limit=limit)["dish"].tolist()


def scores(source: Source, scope: Scope) -> pd.DataFrame:
    """Per `dish`, most named first: `reviews`, `opinions`, `liked`, and `estimate` with its interval `low` to `high`.

    `verdict` is "loved" or "disappointing" where the interval excludes the average of all these dishes, and
    `popular` marks the upper half of the most named.
    """
    if scope.venue_id is None:
        dishes = _shrunk(source, scope, "dish")
    else:  # one venue has too few dishes to tell how much dishes differ
        dishes = _shrunk(source, replace(scope, venue_id=None), "venue_id, dish").query("venue_id == @scope.venue_id")
    average = (dishes["liked"] * dishes["opinions"]).sum() / max(dishes["opinions"].sum(), 1)
    dishes = dishes.reset_index(drop=True).assign(ranked=lambda frame: frame["opinions"] >= FEWEST_OPINIONS)
    clear = [(dishes["high"] < average, "disappointing"), (dishes["low"] > average, "loved")]
    return dishes.assign(
        verdict=pd.Series("", dishes.index).case_when([(side & dishes["ranked"], name) for side, name in clear]),
        popular=dishes["ranked"] & (dishes["ranked"].cumsum() <= (min(dishes["ranked"].sum(), MAPPED) + 1) // 2),
        surplus=(dishes["liked"] - average) * dishes["opinions"],  # guests pleased, beyond an average dish's
    )


def let_down(scored: pd.DataFrame) -> pd.Series | None:
    """The least liked row of `scores` among those that are popular and clearly disappoint."""
    found = scored[scored["popular"] & (scored["verdict"] == "disappointing")]
    return found.loc[found["estimate"].idxmin()] if len(found) else None


def favourite(scored: pd.DataFrame) -> pd.Series | None:
    """The clearly loved row of `scores` that pleased the most guests beyond what an average dish would."""
    found = scored[scored["verdict"] == "loved"]
    return found.loc[found["surplus"].idxmax()] if len(found) else None


def ends(ranked: pd.DataFrame, *, limit: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The best and the worst rows with enough opinions, each from its own end; no row is in both."""
    ranked = ranked[ranked["opinions"] >= FEWEST_OPINIONS].sort_values(["estimate", "opinions"], ascending=False)
    return ranked.head(min(limit, (len(ranked) + 1) // 2)), ranked.tail(min(limit, len(ranked) // 2))[::-1]


def best_and_worst(source: Source, venue_id: str, *, limit: int = 5) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One venue's best and worst dishes, with the columns of `scores`."""
    return ends(scores(source, Scope(venue_id=venue_id)), limit=limit)


def by_venue(source: Source, scope: Scope) -> pd.DataFrame:
    """Per venue (`venue_id`, `label`): its `most_named`, `best` and `worst` dish, the last two with their estimates."""
    dishes = _shrunk(source, replace(scope, venue_id=None), "venue_id, dish")
    ranked = dishes[dishes["opinions"] >= FEWEST_OPINIONS].sort_values(["estimate", "opinions"], ascending=False)
    best, rest = ranked.drop_duplicates("venue_id"), ranked[ranked.duplicated("venue_id")]
    table = dishes.drop_duplicates("venue_id")[["venue_id", "dish", "reviews"]].rename(columns={"dish": "most_named"})
    for name, end in (("best", best), ("worst", rest.drop_duplicates("venue_id", keep="last"))):
        table = table.merge(
            end[["venue_id", "dish", "estimate"]].set_axis(["venue_id", name, f"{name}_liked"], axis=1), how="left"
        )
    return table.assign(label=table["venue_id"].map(venue_labels(source)))


def where_to_eat(source: Source, scope: Scope) -> pd.DataFrame:
    """Per venue (`venue_id`, `label`), how the dish of `scope` fares there."""
    venues = _shrunk(source, replace(scope, venue_id=None), "venue_id")
    return venues.assign(label=venues["venue_id"].map(venue_labels(source)))


def variants(source: Source, scope: Scope, *, limit: int = 10) -> pd.DataFrame:
    """The most used names (`variant`, `reviews`) in the family of `scope`."""
    sql = f"SELECT variant, count(DISTINCT row) AS reviews FROM {MENTIONS} GROUP BY ALL ORDER BY 2 DESC, 1 LIMIT $limit"
    return source.query(sql, **replace(scope, rolled_up=True).parameters, limit=limit)


def said(source: Source, scope: Scope, *, praise: bool | None, limit: int = 3) -> pd.DataFrame:
    """Marks (row, start, stop, sentiment) in the latest reviews that praise, that fault, or (None) that name it."""
    return source.query(
        f"""
        WITH chosen AS (
            SELECT row, date FROM {OPINIONS} WHERE $praise::BOOLEAN IS NULL OR likes = $praise::INT
            GROUP BY ALL ORDER BY date DESC NULLS LAST, row LIMIT $limit
        )
        SELECT row, start, stop, sentiment FROM {MENTIONS} JOIN chosen USING (row)
        WHERE $praise IS NULL OR sign(sentiment) = 2 * $praise::INT - 1
        ORDER BY chosen.date DESC NULLS LAST, row, start
        """,
        **scope.parameters,
        praise=praise,
        limit=limit,
    )


def _shrunk(source: Source, scope: Scope, by: str) -> pd.DataFrame:
    sql = f"SELECT {by}, {_TALLY} FROM {OPINIONS} GROUP BY ALL ORDER BY reviews DESC, {by}"
    groups = source.query(sql, **scope.parameters)
    return groups.join(shrink(groups["opinions"], groups["liked"], groups.pop("variance")).clip(0, 1))

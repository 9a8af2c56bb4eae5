"""Which dishes guests name, and how many liked them.

A review has one opinion of a dish: the sign of the summed sentiment of its mentions. *Liked* is the share of those
opinions that are praise, and `estimate`, the *fair share*, is that share shrunk for volume.
"""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import pandas as pd

from engine.clock import inactive
from engine.insights.chance import against_the_rest
from engine.insights.restaurants.venues import venue_labels
from engine.insights.scope import ALL, Scope
from engine.insights.shrinkage import shrink
from engine.source import Source

FEWEST_OPINIONS = 5  # for a place in any ranking
MAPPED = 40  # the most named dishes, of which the upper half count as popular
_FIRM = 0.8  # of a sentiment from -1 to 1

Group = Literal["food", "drinks", "other"]
_ROLES: dict[Group | None, list[str]] = {
    "food": ["dish", "ingredient"],
    "drinks": ["drink"],
    "other": ["condiment", "course"],
}


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which mentions count. With `rolled_up`, a mention counts for its family: "pepperoni pizza" for pizza."""

    scope: Scope = ALL
    group: Group | None = "food"
    rolled_up: bool = False
    dish: str | None = None
    user_id: str | None = None

    @property
    def parameters(self) -> dict[str, Any]:
        """The values that SELECTED binds."""
        return {"roles": _ROLES.get(self.group), "rolled_up": self.rolled_up, "named": self.dish}

    def query(self, source: Source, sql: str, /, **parameters: object) -> pd.DataFrame:
        """Run SQL that reads MENTIONS or OPINIONS."""
        first, last = 0, 2**31 - 1
        if self.scope.venue_id:  # without its range of rows, DuckDB would index all mentions to find a venue's few
            ends = "SELECT coalesce(min(row), 0), coalesce(max(row), 0) FROM reviews WHERE venue_id = $venue"
            first, last = source.query(ends, venue=self.scope.venue_id).iloc[0].tolist()
        bound = self.parameters | {"guest": self.user_id, "first_row": first, "last_row": last}
        return self.scope.query(source, sql, **bound | parameters)

    def at(self, venue_id: str | None) -> Self:
        """At one restaurant, or with None at all, over the same dates."""
        return replace(self, scope=Scope.of(venue_id, self.scope.period))


FOOD = Selection()
SELECTED = """($roles::VARCHAR[] IS NULL OR list_contains($roles, role))
    AND ($named::VARCHAR IS NULL OR CASE WHEN $rolled_up THEN family ELSE dish END = $named)"""
OPINION = "sign(round(sum(sentiment), 4))"  # of one review's mentions of one dish
MENTIONS = f"""(
    SELECT row, start, stop, sentiment, role, venue_id, date, m.dish AS variant,
        CASE WHEN $rolled_up THEN family ELSE m.dish END AS dish
    FROM (FROM dish_mentions WHERE {SELECTED}) m JOIN (SELECT row, venue_id, user_id, date FROM kept) USING (row)
    WHERE row BETWEEN $first_row AND $last_row AND ($guest::VARCHAR IS NULL OR user_id = $guest)
)"""
OPINIONS = f"""(
    SELECT row, venue_id, date, dish, (nullif({OPINION}, 0) > 0)::INT AS likes FROM {MENTIONS} GROUP BY ALL
)"""
_TALLY = "count(*) AS reviews, count(likes) AS opinions, avg(likes) AS liked, var_samp(likes) AS variance"


def totals(source: Source, which: Selection) -> pd.Series:
    """`dishes`, the `reviews` that name one, `opinions`, and the share `liked`."""
    sql = "SELECT count(DISTINCT dish) dishes, count(DISTINCT row) reviews, count(likes) opinions, avg(likes) liked"
    return which.query(source, f"{sql} FROM {OPINIONS}").iloc[0]


def offered(source: Source, which: Selection, *, limit: int) -> list[str]:
    """Names to choose from: the most named, with prepared dishes first."""
    most = (
        f"SELECT dish, count(*) AS n, min(role) AS role FROM {MENTIONS} GROUP BY ALL ORDER BY n DESC, dish LIMIT $limit"
    )
    sql = f"SELECT dish FROM ({most}) ORDER BY role != 'dish', n DESC, dish"
    return which.query(source, sql, limit=limit)["dish"].tolist()


def scores(source: Source, which: Selection) -> pd.DataFrame:
    """Per `dish`, most named first: `reviews`, `opinions`, `liked`, and `estimate` with its interval `low` to `high`.

    `verdict` is "loved" or "disappointing" where it differs from the other dishes beyond chance, and `popular` marks
    the upper half of the most named.
    """
    dishes = _at_venue(source, which) if which.scope.venue_id else _shrunk(source, which, "dish")
    average = (dishes["liked"] * dishes["opinions"]).sum() / max(dishes["opinions"].sum(), 1)
    dishes = dishes.assign(ranked=lambda frame: frame["opinions"] >= FEWEST_OPINIONS)
    return dishes.assign(
        verdict=_verdicts(dishes),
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


def standouts(scored: pd.DataFrame) -> tuple[pd.Series | None, pd.Series | None]:
    """The best and the worst of these rows among those with a verdict: the only ones that a sentence may name."""
    loved, faulted = (scored[scored["verdict"] == verdict] for verdict in ("loved", "disappointing"))
    return (
        loved.loc[loved["estimate"].idxmax()] if len(loved) else None,
        faulted.loc[faulted["estimate"].idxmin()] if len(faulted) else None,
    )


def by_venue(source: Source, which: Selection) -> pd.DataFrame:
    """Per venue (`venue_id`, `label`): its `most_named` dish, and the `best` and `worst` of its ranking.

    Those two come with their shares, `best_liked` and `worst_liked`, of `best_opinions` and `worst_opinions`.
    """
    dishes = _shrunk(source, which.at(None), "venue_id, dish")
    ranked = dishes[dishes["opinions"] >= FEWEST_OPINIONS].sort_values(["estimate", "opinions"], ascending=False)
    best, rest = ranked.drop_duplicates("venue_id"), ranked[ranked.duplicated("venue_id")]
    table = dishes.drop_duplicates("venue_id")[["venue_id", "dish", "reviews"]].rename(columns={"dish": "most_named"})
    for name, end in (("best", best), ("worst", rest.drop_duplicates("venue_id", keep="last"))):
        named = {"venue_id": "venue_id", "dish": name, "liked": f"{name}_liked", "opinions": f"{name}_opinions"}
        table = table.merge(end[list(named)].rename(columns=named), how="left")
    return table.assign(label=table["venue_id"].map(venue_labels(source)))


def where_to_eat(source: Source, which: Selection) -> pd.DataFrame:
    """Per active venue (`venue_id`, `label`), how the dish fares there, with a `verdict` against the other venues."""
    venues = _shrunk(source, which.at(None), "venue_id")
    venues = venues.assign(label=venues["venue_id"].map(venue_labels(source)), verdict=_verdicts(venues))
    return venues[~venues["venue_id"].isin(inactive(source))].reset_index(drop=True)


def variants(source: Source, which: Selection, *, limit: int = 10) -> pd.DataFrame:
    """The most used names (`variant`, `reviews`) in the family of `which`."""
    sql = f"SELECT variant, count(DISTINCT row) AS reviews FROM {MENTIONS} GROUP BY ALL ORDER BY 2 DESC, 1 LIMIT $limit"
    return replace(which, rolled_up=True).query(source, sql, limit=limit)


def said(source: Source, which: Selection, *, praise: bool | None, limit: int = 3) -> pd.DataFrame:
    """Marks (row, start, stop, sentiment) in reviews that praise, that fault, or (None) that name it.

    Opinions that agree with the stars and are firm come first, as the least likely to be misread; then the newest.
    """
    return which.query(
        source,
        f"""
        WITH chosen AS (
            SELECT row, date, coalesce($praise = (rating > 3), true)::INT + firm::INT AS trust FROM (
                SELECT row, date, abs(sum(sentiment)) >= {_FIRM} AS firm FROM {MENTIONS} GROUP BY row, date, dish
                HAVING $praise::BOOLEAN IS NULL OR {OPINION} = 2 * $praise::INT - 1
            ) JOIN (SELECT row, rating FROM kept) USING (row)
            QUALIFY row_number() OVER (PARTITION BY row ORDER BY trust DESC) = 1
            ORDER BY trust DESC, date DESC NULLS LAST, row LIMIT $limit
        )
        SELECT row, start, stop, sentiment FROM {MENTIONS} JOIN chosen USING (row)
        WHERE $praise IS NULL OR sign(sentiment) = 2 * $praise::INT - 1
        ORDER BY trust DESC, chosen.date DESC NULLS LAST, row, start
        """,
        praise=praise,
        limit=limit,
    )


def _verdicts(groups: pd.DataFrame) -> pd.Series:
    side = against_the_rest(groups["opinions"], groups["liked"], fewest=FEWEST_OPINIONS)
    return side.map({1: "loved", 0: "", -1: "disappointing"}).astype("str")


def _tallied(by: str) -> str:
    return f"SELECT {by}, {_TALLY} FROM {OPINIONS} GROUP BY ALL"


def _at_venue(source: Source, which: Selection) -> pd.DataFrame:
    """Its rows of `_shrunk` by venue and dish: one venue has too few dishes to tell how much dishes differ."""
    own = which.query(source, f"{_tallied('venue_id, dish')} ORDER BY reviews DESC, dish")
    everywhere = which.at(None).query(
        source,
        f"""
        SELECT opinions, liked, avg(variance) AS variance, count(*) AS times
        FROM ({_tallied("venue_id, dish")}) GROUP BY ALL ORDER BY ALL
        """,
    )
    both = pd.concat([own.assign(times=0), everywhere], ignore_index=True)
    fair = shrink(both["opinions"], both["liked"], both["variance"], both["times"])
    return own.drop(columns="variance").join(fair.clip(0, 1))


def _shrunk(source: Source, which: Selection, by: str) -> pd.DataFrame:
    groups = which.query(source, f"{_tallied(by)} ORDER BY reviews DESC, {by}")
    return groups.join(shrink(groups["opinions"], groups["liked"], groups.pop("variance")).clip(0, 1))

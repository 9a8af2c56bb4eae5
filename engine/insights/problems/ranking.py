"""The one answer to "what first", and to "what is it loved for". Every page and report takes them from here."""

import pandas as pd

from engine.insights.problems.shares import PointShare, described, point_shares
from engine.insights.problems.tallies import VAGUE
from engine.insights.problems.window import windows
from engine.insights.scope import ALL, Scope
from engine.reader.points import POINTS, PRAISE
from engine.source import Source

SHOWN = 3
FEWEST_SURE = 2
SMALLEST_SHARE = 0.01
_COMMON_PRAISE = 0.1


def problems(source: Source, scope: Scope, limit: int | None = SHOWN) -> list[PointShare]:
    """The biggest problems of the scope's restaurants together, in exactly its period. `lately` chooses the usual one.

    Empty for an analysis without points.
    """
    if not source.has("points"):
        return []
    shares = point_shares(source, scope)
    return described(source, scope, shares, worst_first(shares)[:limit])


def loved_for(source: Source, scope: Scope, limit: int | None = SHOWN) -> list[PointShare]:
    """As `problems`, for praise: first what is praised clearly more than elsewhere, then the commonest."""
    if not source.has("points"):
        return []
    shares = point_shares(source, scope)
    return described(source, scope, shares, best_first(shares)[:limit])


def firsts(source: Source, among: Scope = ALL) -> pd.DataFrame:
    """By `venue_id`: the `period` of `lately`, the reviews `read` in it, and the first of `problems` and `loved_for`.

    Those are `problem` and `loved`, each with its `_label` and `_reviews`; null where there is none.
    """
    if not source.has("points"):
        columns = [f"{name}{suffix}" for name in ("problem", "loved") for suffix in ("", "_label", "_reviews")]
        return pd.DataFrame(columns=["read", "period", *columns]).rename_axis("venue_id")
    shares = every_share(source, among)
    table = shares.drop_duplicates("venue_id").set_index("venue_id")[["read", "period"]]
    for name, ranked in (("problem", worst_first(shares)), ("loved", best_first(shares))):
        first = ranked.drop_duplicates("venue_id").set_index("venue_id")
        table[[name, f"{name}_label", f"{name}_reviews"]] = first[["point", "label", "reviews"]]
    return table.sort_index()


def every_share(source: Source, among: Scope = ALL) -> pd.DataFrame:
    """The `point_shares` of each of these restaurants, in the `period` that `lately` gives for it."""
    scopes = windows(source, among) or [Scope(())]
    return pd.concat(
        (point_shares(source, scope, by_venue=True).assign(period=scope.period) for scope in scopes), ignore_index=True
    )


def worst_first(shares: pd.DataFrame) -> pd.DataFrame:
    """The rows of `point_shares` that are problems, by weight.

    Vague ones come after the specific. One that outweighs everything else takes the last of the places that are shown.
    """
    found = shares[(shares["kind"] != PRAISE) & _recurring(shares) & (shares["weight"] > 0)]
    found = found.sort_values(["weight", "reviews"], ascending=False, kind="stable")
    vague = found["point"].isin(VAGUE)
    place = found.groupby([found["venue_id"], vague]).cumcount() + len(POINTS) * vague
    place = place.mask(vague & ~found["venue_id"].duplicated(), SHOWN - 1.5)
    return found.loc[place.sort_values(kind="stable").index]


def best_first(shares: pd.DataFrame) -> pd.DataFrame:
    """The rows of `point_shares` that are praise, and clearly commoner than elsewhere or else common and no rarer."""
    notable = (shares["side"] > 0) | ((shares["side"] == 0) & (shares["share"] >= _COMMON_PRAISE))
    found = shares[(shares["kind"] == PRAISE) & _recurring(shares) & notable]
    lead = (found["share"] - found["usual"]).where(found["side"] > 0, 0)
    return found.assign(lead=lead).sort_values(["lead", "reviews"], ascending=False, kind="stable")


def _recurring(shares: pd.DataFrame) -> pd.Series:
    return (shares["sure"] >= FEWEST_SURE) & (shares["share"] >= SMALLEST_SHARE)

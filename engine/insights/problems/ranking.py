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
# The praise that flatly denies a complaint. "Good food" does not deny "cold food".
_OPPOSITES = {
    "food_poor": "food_good",
    "small_portions": "generous_portions",
    "little_choice": "good_choice",
    "dietary_lacking": "dietary_good",
    "drinks_poor": "drinks_good",
    "rude": "staff_good",
    "inattentive": "staff_good",
    "service_poor": "staff_good",
    "complaint_mishandled": "put_right",
    "wait_food": "quick",
    "overpriced": "good_value",
    "dirty": "clean",
}


def problems(source: Source, scope: Scope, limit: int | None = SHOWN) -> list[PointShare]:
    """The biggest problems of the scope's restaurants together, in exactly its period. `lately` chooses the usual one.

    Empty for an analysis without points.
    """
    if not source.has("points"):
        return []
    shares = point_shares(source, scope)
    return described(source, scope, shares, worst_first(shares)[:limit])


def also_raised(found: list[PointShare]) -> list[PointShare]:
    """The `problems` past those shown, the commonest first."""
    return sorted(found[SHOWN:], key=lambda each: -each.reviews)


def loved_for(source: Source, scope: Scope, limit: int | None = SHOWN) -> list[PointShare]:
    """As `problems`, for praise: first what is praised clearly more than elsewhere, then the commonest."""
    if not source.has("points"):
        return []
    shares = point_shares(source, scope)
    return described(source, scope, shares, best_first(shares, worst_first(shares))[:limit])


def fix_first(source: Source, scope: Scope) -> PointShare | None:
    """The first of `problems`, if it is pressing."""
    return next((first for first in problems(source, scope, 1) if first.pressing), None)


def firsts(source: Source, among: Scope = ALL) -> pd.DataFrame:
    """By `venue_id`: the `period` of `lately`, the reviews `read` in it, its `fix_first` and the first of `loved_for`.

    Those are `problem` and `loved`, each with its `_label` and `_reviews`; null where there is none. `second` and
    `third` are the labels of its next `problems`.
    """
    if not source.has("points"):
        columns = [f"{name}{suffix}" for name in ("problem", "loved") for suffix in ("", "_label", "_reviews")]
        return pd.DataFrame(columns=["read", "period", *columns, "second", "third"]).rename_axis("venue_id")
    shares = every_share(source, among)
    table = shares.drop_duplicates("venue_id").set_index("venue_id")[["read", "period"]]
    worst = worst_first(shares)
    for name, ranked in (("problem", worst[worst["pressing"]]), ("loved", best_first(shares, worst))):
        first = ranked.drop_duplicates("venue_id").set_index("venue_id")
        table[[name, f"{name}_label", f"{name}_reviews"]] = first[["point", "label", "reviews"]]
    labels = worst.set_index("venue_id")["label"].groupby("venue_id")
    return table.assign(second=labels.nth(1), third=labels.nth(2)).sort_index()


def every_share(source: Source, among: Scope = ALL) -> pd.DataFrame:
    """The `point_shares` of each of these restaurants, in the `period` that `lately` gives for it."""
    scopes = windows(source, among) or [Scope(())]
    return pd.concat(
        (point_shares(source, scope, by_venue=True).assign(period=scope.period) for scope in scopes), ignore_index=True
    )


def worst_first(shares: pd.DataFrame) -> pd.DataFrame:
    """The rows of `point_shares` that are problems, by weight. The weightiest that is pressing comes first.

    Vague ones come after the specific, and not at all if clearly rarer than elsewhere. One that outweighs everything
    else takes the last of the places that are shown.
    """
    worthless = (shares["weight"] == 0) | (shares["point"].isin(VAGUE) & (shares["side"] < 0))
    found = shares[(shares["kind"] != PRAISE) & _recurring(shares) & ~worthless]
    found = found.sort_values(["weight", "reviews"], ascending=False, kind="stable")
    venue, vague = found["venue_id"], found["point"].isin(VAGUE)
    leads = found["pressing"] & ~found.duplicated(["venue_id", "pressing"])
    found = found.loc[(~leads).sort_values(kind="stable").index].assign(vague=vague)
    place = found.groupby(["venue_id", "vague"]).cumcount() + len(POINTS) * found["vague"]
    place = place.mask(vague & ~venue.duplicated(), SHOWN - 1.5).mask(leads, -1)
    return found.loc[place.sort_values(kind="stable").index]


def best_first(shares: pd.DataFrame, worst: pd.DataFrame) -> pd.DataFrame:
    """The rows of `point_shares` that are praise: those clearly commoner than elsewhere, then other common ones.

    The latter leave out the theme of what is to be fixed first, by `worst_first`: "good choice" beside "sold out".
    Its very opposite is always left out, even where guests are split and both are commoner than elsewhere.
    """
    found = shares[(shares["kind"] == PRAISE) & _recurring(shares)]
    themes = {key: point.theme for key, point in POINTS.items()}
    faulted = found["venue_id"].map(worst[worst["pressing"]].drop_duplicates("venue_id").set_index("venue_id")["point"])
    undisputed = found["point"].map(themes).to_numpy(object) != faulted.map(themes).to_numpy(object)
    undenied = found["point"].to_numpy(object) != faulted.map(_OPPOSITES).to_numpy(object)
    common = (found["side"] == 0) & (found["share"] >= _COMMON_PRAISE) & undisputed
    found = found[((found["side"] > 0) & undenied) | common]
    lead = (found["share"] - found["usual"]).where(found["side"] > 0, 0)
    return found.assign(lead=lead).sort_values(["lead", "reviews"], ascending=False, kind="stable")


def _recurring(shares: pd.DataFrame) -> pd.Series:
    return (shares["sure"] >= FEWEST_SURE) & (shares["share"] >= SMALLEST_SHARE)

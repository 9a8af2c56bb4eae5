"""How often each point is made: here, elsewhere over the same dates, and in the period before."""

from dataclasses import dataclass
from datetime import date, timedelta

import pandas as pd

from engine.clock import clock
from engine.insights.chance import p_values, sides
from engine.insights.problems.tallies import READ, VAGUE, tally
from engine.insights.reviews.search import Search
from engine.insights.scope import Scope
from engine.periods import Period
from engine.reader.points import POINTS, PRAISE
from engine.source import Source, recalled

FEWEST_REVIEWS = 3  # behind anything that is named
FEWEST_TO_COMPARE = 20  # reviews with words, on the other side of a comparison
_PRESSING_REVIEWS, _PRESSING_SHARE, _CONTENT = 4, 0.03, 4  # the last is in stars
_PRESSING_VAGUE = 0.1  # a share, which counts only where no specific complaint is pressing
_LONGEST_HALF_LIFE = 900  # days


@dataclass(frozen=True, kw_only=True)
class PointShare:
    """One point in one scope. `side` and `trend` are 1 or -1 for more or less often beyond chance, else 0."""

    scope: Scope
    point: str
    reviews: int
    read: int  # all the reviews with words
    rating: float  # the mean of those that make it; this and the other floats are NaN when unknown
    usual: float  # its share at the other restaurants
    side: int
    before: float  # its share here in `scope.period.previous`
    trend: int
    pressing: bool  # a complaint that is common enough to be called the first to fix
    eased: bool  # it is clearly rarer in the last third of the period
    last_seen: pd.Timestamp
    last_precision: str | None

    @property
    def label(self) -> str:
        return POINTS[self.point].label

    @property
    def share(self) -> float:
        return self.reviews / self.read

    @property
    def evidence(self) -> Search:
        """Its `reviews`."""
        return Search(scope=self.scope, point=self.point)


@recalled
def point_shares(source: Source, scope: Scope, *, by_venue: bool = False) -> pd.DataFrame:
    """A row per `point` that enough reviews make, for the scope's restaurants together or for each `venue_id`.

    Columns: those of `PointShare` but `before` and `trend`; `label`, `kind`, `share`; how many reviews the reader
    is `sure` of; and their `weight`, which halves with every half of the period that has passed.
    """
    now = clock(source)
    period = scope.period or (now.span if now else Period(date.max, date.max))
    cells = tally(
        source,
        scope,
        f"""
        SELECT *, max(reviews) FILTER (point = '{READ}') OVER place AS read,
            max(late) FILTER (point = '{READ}') OVER place AS read_late
        FROM (
            SELECT {"venue_id" if by_venue else "''"} AS venue_id, point, sum(reviews)::INT AS reviews,
                sum(sure)::INT AS sure, sum(centistars) / nullif(sum(rated), 0) / 100 AS rating,
                sum(round(weight * coalesce(0.5 ** (abs($last - date) / $half_life), 0.5))::INT) / 1000 AS weight,
                coalesce(sum(reviews) FILTER (date > $late), 0)::INT AS late,
                max(date) FILTER (date <= $last) AS last_seen,
                arg_max(date_precision, (date, date_precision)) FILTER (date <= $last) AS last_precision
            FROM tallies GROUP BY 1, 2 HAVING sum(reviews) >= {FEWEST_REVIEWS}
        ) WINDOW place AS (PARTITION BY venue_id) QUALIFY point NOT LIKE '(%' ORDER BY venue_id, point
        """,
        last=period.last,
        half_life=min(period.days / 2, _LONGEST_HALF_LIFE),
        late=period.last - timedelta(period.days // 3),
    )
    n, read, late, read_late = cells["reviews"], cells["read"], cells.pop("late"), cells.pop("read_late")
    everywhere = counts(source, scope.everywhere)
    others = (everywhere.get(READ, 0) - read).where(lambda others: others >= FEWEST_TO_COMPARE)
    usual = (cells["point"].map(everywhere) - n) / others
    early, lately = (n - late) / (read - read_late), late / read_late
    eased = _sides(cells, read_late, lately, read - read_late, early) < 0
    kind = cells["point"].map({key: point.kind for key, point in POINTS.items()})
    side = _sides(cells, read, n / read, others, usual)
    hurts = (n >= _PRESSING_REVIEWS) & (n >= _PRESSING_SHARE * read) & ~(cells["rating"] >= _CONTENT)
    pressing, vague = (kind != PRAISE) & ~eased & (hurts | (side > 0)), cells["point"].isin(VAGUE)
    nothing_specific = ~(pressing & ~vague).groupby(cells["venue_id"]).transform("any")
    return cells.assign(
        label=cells["point"].map({key: point.label for key, point in POINTS.items()}),
        kind=kind,
        share=n / read,
        usual=usual,
        side=side,
        pressing=pressing & (~vague | nothing_specific & (side >= 0) & (n >= _PRESSING_VAGUE * read)),
        eased=eased,
        weight=cells["weight"].mask(eased, cells["weight"] * (late + 0.5) / read_late / early),
    )


def described(source: Source, scope: Scope, shares: pd.DataFrame, chosen: pd.DataFrame) -> list[PointShare]:
    """The `chosen` rows of `shares`, which `point_shares` gave for this scope, each with its trend."""
    if chosen.empty:
        return []
    previous = scope.period and not source.only.days and scope.during(scope.period.previous)
    earlier = counts(source, previous) if previous else pd.Series(dtype=float)
    read = pd.Series(earlier.get(READ, 0), shares.index).where(lambda read: read >= FEWEST_TO_COMPARE)
    before = shares["point"].map(earlier).fillna(0) / read
    table = chosen.assign(before=before, trend=_sides(shares, shares["read"], shares["share"], read, before))
    fields = [name for name in PointShare.__annotations__ if name != "scope"]
    return [PointShare(scope=scope, **row) for row in table[fields].to_dict("records")]


def counts(source: Source, scope: Scope) -> pd.Series:
    """By point, and for READ: the number of reviews."""
    if not source.has("points"):
        return pd.Series(dtype=int)
    sql = "SELECT point, sum(reviews)::INT AS reviews FROM tallies GROUP BY ALL ORDER BY point"
    return tally(source, scope, sql).set_index("point")["reviews"]


def percent(share: float) -> str:
    """A share that is not zero never reads as "0%"."""
    return f"{share:.1%}" if 0.0005 <= share < 0.0095 else "under 0.1%" if 0 < share < 0.0005 else f"{share:.0%}"


def _sides(cells: pd.DataFrame, n: pd.Series, share: pd.Series, n_other: pd.Series, other: pd.Series) -> pd.Series:
    """A restaurant's points are tested together, and apart from other restaurants', so that no list changes them."""
    p = p_values(n, share, n_other, other).where(share.notna() & other.notna())
    return sides(share - other, p, by=cells["venue_id"])

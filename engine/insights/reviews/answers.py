"""The figures that answer a search: how many reviews, their stars, their trend, where, and what they say.

"The rest" are the other reviews with words that meet the search's scope and filters.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.clock import clock, inactive
from engine.insights.chance import against_the_rest, p_of_stars, p_values, sides
from engine.insights.restaurants.ratings import on_the_clock, time_grain
from engine.insights.reviews.search import Search, condition_of
from engine.insights.reviews.worded import with_words
from engine.insights.shrinkage import Z_95, shrink
from engine.periods import Comparison
from engine.questions import matching
from engine.questions.bit_sets import among
from engine.questions.embedding import embed
from engine.questions.syntax import parse
from engine.reader.points import POINTS
from engine.sentiment.incidents import COUNTS
from engine.source import Source

FEWEST = 5  # reviews behind a claim
_A_PERIOD = 4  # answers, on average, below which a trend takes longer periods
_SURE = 0.8  # that a question makes a point
_GRAINS = ("week", "month", "quarter", "year")


class Gap(NamedTuple):
    """A difference in mean stars, with its 95% range. `side` is 1 or -1 if it is beyond chance, else 0."""

    stars: float
    low: float
    high: float
    side: int


@dataclass(frozen=True)
class Answer:
    reviews: int
    of: int  # with the rest
    by_meaning: int  # of `reviews`, those without the very words of the question
    rating: float
    rest_rating: float
    gap: Gap | None  # against the rest, if both have enough ratings


@dataclass(frozen=True)
class Trend:
    periods: pd.DataFrame  # `period`, `first_day`, `last_day`, `reviews`, `of`, and `share` from `low` to `high`
    grain: str
    compared: Comparison | None
    before: float  # the share in each of those periods
    after: float
    side: int


@dataclass(frozen=True)
class Contrast:
    both: int  # reviews that answer either search
    gap: Gap | None  # the first less the second
    points: pd.DataFrame  # `point`, `kind`, `label`, each one's share as `first` and `second`, and their `side`


def answer(source: Source, search: Search) -> Answer:
    meant, bound = "false", dict[str, object]()
    if search.question.strip():
        found = matching.answers(source, search.question)
        meant, bound = among("row", found["row"][~found["literal"]], "meant")
    sql = f"""
        SELECT count(*) FILTER (asked) AS reviews, count(*) AS "of", count(*) FILTER (asked AND {meant}) AS by_meaning,
            count(rating) FILTER (asked) AS n, avg(rating) FILTER (asked) AS rating, var_samp(rating) AS variance,
            count(rating) FILTER (NOT asked) AS n_rest, avg(rating) FILTER (NOT asked) AS rest_rating,
            var_samp(rating) FILTER (asked) AS own_variance
        FROM marked
    """
    found = _query(source, search, sql, **bound).astype(float).iloc[0]
    variance = np.fmax(found["variance"], found["own_variance"])
    gap = _gap(found["n"], found["rating"], found["n_rest"], found["rest_rating"], variance)
    reviews, of, by_meaning = (int(found[name]) for name in ("reviews", "of", "by_meaning"))
    return Answer(reviews, of, by_meaning, found["rating"], found["rest_rating"], gap)


def trend(source: Source, search: Search, grain: str | None = None) -> Trend | None:
    """Its share of the reviews over time, and in the last 12 months against the 12 before. None without dates."""
    if (now := clock(source)) is None:
        return None
    sql = f"""
        SELECT date_trunc($grain, date) AS period, min(date) AS first_day, max(date) AS last_day,
            count(*) FILTER (asked) AS reviews, count(*) AS "of"
        FROM marked WHERE {on_the_clock(source)} GROUP BY ALL ORDER BY period
    """
    for used in [grain] if grain else _GRAINS[_GRAINS.index(time_grain(source, search.scope)) :]:
        periods = _query(source, search, sql, grain=used)
        # A thin start would take most of the axis, and a period of three reviews most of the scale.
        thick = (periods["of"].cumsum() > 0.01 * periods["of"].sum()) & (periods["of"] >= 0.1 * periods["of"].median())
        periods = periods[thick].reset_index(drop=True)
        if periods["reviews"].sum() >= _A_PERIOD * len(periods):
            break
    periods = periods.join(_wilson(periods["reviews"], periods["of"]))
    if (compared := now.compare()) is None:
        return Trend(periods, used, None, np.nan, np.nan, 0)
    shares = ", ".join(
        f"count(*) FILTER ({period.condition}) AS n_{name}, avg(asked::INT) FILTER ({period.condition}) AS {name}"
        for name, period in (("before", compared.before), ("after", compared.after))
    )
    both = _query(source, search, f"SELECT {shares} FROM marked").astype(float)
    enough = both["n_before"] * both["before"] + both["n_after"] * both["after"] >= FEWEST
    side = sides(both["after"] - both["before"], p_values(*(both[name] for name in both)).where(enough))
    return Trend(periods, used, compared, both["before"].item(), both["after"].item(), int(side.item()))


def by_venue(source: Source, search: Search) -> pd.DataFrame:
    """Active restaurants, where it comes up most first: `venue_id`, `reviews`, `of`, `share`, `rating`, `side`.

    The order is that of the shares once shrunk for volume.
    """
    venues = _query(
        source,
        search,
        """
        SELECT venue_id, count(*) FILTER (asked) AS reviews, count(*) AS "of", avg(asked::INT) AS share,
            avg(rating) FILTER (asked) AS rating, var_samp(asked::INT) AS variance
        FROM marked GROUP BY ALL ORDER BY venue_id
        """,
    )
    estimate = shrink(venues["of"], venues["share"], venues.pop("variance"))["estimate"]
    side = against_the_rest(venues["of"], venues["share"])
    venues = venues.assign(estimate=estimate, side=side.mask((side > 0) & (venues["reviews"] < FEWEST), 0))
    venues = venues[~venues["venue_id"].isin(inactive(source))]
    return venues.sort_values(["estimate", "reviews"], ascending=False, ignore_index=True).drop(columns="estimate")


def points_made(source: Source, search: Search) -> pd.DataFrame:
    """What its reviews praise and fault, the commonest first: `point`, `kind`, `label`, `reviews`, `share`.

    `usual` is the share among the rest, and `side` whether the two differ. A long review is likelier to answer any
    question and to make any point, so the rest are weighted to the same lengths. A point that `is_subject` is what
    was asked for, and so no finding.
    """
    mine, everyone = (points_by_length(source, each) for each in (search, _without_subject(search)))
    cells = everyone.merge(mine, "left", ["point", "size"], suffixes=("_all", "")).fillna({"reviews": 0})
    sizes = cells[cells["point"].isna()].set_index("size")
    n, n_rest = sizes["reviews"], sizes["reviews_all"] - sizes["reviews"]
    cells = cells.dropna(subset="point")
    rate = (cells["reviews_all"] - cells["reviews"]) / cells["size"].map(n_rest)
    cells["expected"] = (rate * cells["size"].map(n)).fillna(cells["reviews"])
    made = cells.groupby("point", as_index=False)[["reviews", "expected"]].sum().query("reviews > 0")
    points = source.query("SELECT point, kind, label FROM point_catalogue SEMI JOIN themes USING (theme)").merge(made)
    points = points.astype({"reviews": int}).sort_values(
        ["reviews", "point"], ascending=[False, True], ignore_index=True
    )
    points = points.assign(share=points["reviews"] / n.sum(), usual=points["expected"] / n.sum()).drop(
        columns="expected"
    )
    total = pd.Series(n.sum(), points.index)
    effective = total**2 / (n**2 / n_rest.clip(lower=1)).sum()
    asked = point_asked(source, search)
    own = [key for key, point in POINTS.items() if point.theme == search.theme or (asked and key == asked.point)]
    points = points.assign(is_subject=points["point"].isin(own))
    p = p_values(total, points["share"], effective, points["usual"])
    return points.assign(side=sides(points["share"] - points["usual"], p.where(points["reviews"] >= FEWEST)))


def points_by_length(source: Source, search: Search) -> pd.DataFrame:
    """The `reviews` of each `size` that make each `point`, or with a null point all of that size.

    The rest are a query of their own, which is the same for every question, and so cached.
    """
    condition, parameters = condition_of(source, search)
    worded, bound = with_words(source)
    sql = f"""
        WITH sized AS MATERIALIZED (
            SELECT row, rating, floor(2 * log2(coalesce(words, 0) + 4)) AS size
            FROM (SELECT row, rating FROM kept WHERE {condition} AND {worded}) LEFT JOIN text_lengths USING (row)
        )
        SELECT point::VARCHAR AS point, size, count(DISTINCT row) AS reviews
        FROM points JOIN sized USING (row) WHERE {COUNTS} GROUP BY ALL
        UNION ALL SELECT NULL, size, count(*) FROM sized GROUP BY size
    """
    return search.scope.query(source, sql, **parameters, **bound)


def point_asked(source: Source, search: Search) -> Search | None:
    """The search for the point that its question makes, if any: "hidden charges" is the point "Extra charges"."""
    alternatives = parse(search.question).alternatives
    if len(alternatives) != 1 or not alternatives[0].words or not source.has("points"):
        return None
    sureness = embed([alternatives[0].text]).points[0]
    point = list(POINTS)[sureness.argmax()]
    return replace(search, question="", point=point) if sureness.max() >= _SURE else None


def contrast(source: Source, first: Search, second: Search) -> Contrast:
    """Two searches of one scope. A review that answers both is in both, and the tests allow for that."""
    ratings = [
        _query(source, search, "SELECT row, rating FROM marked WHERE asked").set_index("row")["rating"].astype(float)
        for search in (first, second)
    ]
    both = len(ratings[0].index.intersection(ratings[1].index))
    one, other = (each.dropna() for each in ratings)
    pooled = pd.concat([one, other])
    apart = pooled[~pooled.index.duplicated(keep=False)]
    variance = np.fmax(pooled.var(), apart.var()) * len(apart) / max(len(pooled), 1)
    gap = _gap(len(one), one.mean(), len(other), other.mean(), variance) if len(apart) >= FEWEST else None

    points = pd.DataFrame(columns=["point", "kind", "label", "first", "second", "side"])
    if source.has("points") and min(map(len, ratings)) >= FEWEST:
        made = [
            points_made(source, search).set_index(["point", "kind", "label"])["share"] for search in (first, second)
        ]
        points = pd.concat(made, axis=1, keys=["first", "second"]).fillna(0).reset_index()
        n_first, n_second = (pd.Series(len(each), points.index) for each in ratings)
        unshared = max(1 - 2 * both / sum(map(len, ratings)), 0.25)  # less would trust a handful of reviews too far
        p = p_values(n_first, points["first"], n_second, points["second"], unshared)
        enough = n_first * points["first"] + n_second * points["second"] >= FEWEST
        points["side"] = sides(points["first"] - points["second"], p.where(enough))
        points = points.iloc[p.argsort(kind="stable")].reset_index(drop=True)
    return Contrast(both, gap, points)


def _without_subject(search: Search) -> Search:
    return replace(search, question="", words="", theme=None, point=None, dish=None, tone=0)


def _query(source: Source, search: Search, sql: str, **more: object) -> pd.DataFrame:
    """`sql` reads `marked`: the search's reviews and the rest, with `asked` for the former."""
    asked, parameters = condition_of(source, search)
    others, _ = condition_of(source, _without_subject(search))
    worded, bound = with_words(source)
    marked = f"""
        SELECT row, venue_id, rating, date, date_precision, coalesce({asked}, false) AS asked FROM kept
        WHERE {others} AND {worded}
    """
    return search.scope.query(source, f"WITH marked AS ({marked}) {sql}", **parameters, **bound, **more)


def _gap(n: float, stars: float, n_others: float, others: float, variance: float) -> Gap | None:
    if min(n, n_others) < FEWEST:
        return None
    p = p_of_stars(pd.Series([n]), pd.Series([stars]), pd.Series([n_others]), pd.Series([others]), variance)
    gap, margin = stars - others, Z_95 * np.sqrt(variance * (1 / n + 1 / n_others))
    return Gap(gap, gap - margin, gap + margin, int(sides(pd.Series([gap]), p).item()) if abs(gap) > margin else 0)


def _wilson(count: pd.Series, n: pd.Series) -> pd.DataFrame:
    centre = (count + Z_95**2 / 2) / (n + Z_95**2)
    margin = Z_95 * np.sqrt(count * (n - count) / n + Z_95**2 / 4) / (n + Z_95**2)
    return pd.DataFrame({"share": count / n, "low": centre - margin, "high": centre + margin})

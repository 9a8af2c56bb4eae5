"""How much guests talk about each topic: overall, and by rating, time, venue, cuisine or price."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from engine.insights.chance import LEVEL, p_of_z, sides
from engine.insights.restaurants.ratings import Grain, on_the_clock, time_grain
from engine.insights.restaurants.venues import venue_labels
from engine.insights.scope import ALL, Scope
from engine.insights.shrinkage import Z_95, shrink
from engine.source import Source
from engine.topics.groups import TopicGroup, topic_groups

Covariate = Literal["rating", "time", "venue", "cuisine", "price"]

MIN_REVIEWS = 10  # for a level of a covariate to be shown
POOLED_WEIGHT = 10  # in reviews: a small level's variance leans on that of all levels
ABOUT = 2.5  # times a topic's usual share, from which a review counts as about it
CORRELATED_REVIEWS = 50_000
CLEAR_GAP = 0.1  # in stars, from the average
_LEVELS = {
    "rating": "greatest(round(rating), 1)::INT",
    "venue": "venue_id",
    "cuisine": "cuisine",
    "price": "price::INT",
}
_FACTS = """
    JOIN (SELECT row, venue_id, rating, date, date_precision FROM kept) USING (row)
    JOIN (SELECT venue_id, cuisine, price FROM venues) USING (venue_id)
"""
_REVIEWS = f"review_topics {_FACTS}"
# A date known only to the year would fall into one arbitrary month, as a pile of unlike reviews.
_EXACT_ENOUGH: dict[Grain, str] = {
    "week": "('month', 'year')",
    "month": "('year')",
    "quarter": "('year')",
    "year": "('')",
}


def share_sql(topics: Sequence[int], table: str = "review_topics") -> str:
    return "(" + " + ".join(f"{table}.topic_{int(topic)}" for topic in topics) + ")"


def about_sql(topics: Sequence[int]) -> str:
    """The condition that a review's `row` is about the topics: its words give them well over their usual share."""
    share = share_sql(topics, "review_topics_blind")
    usual = f"(SELECT avg({share}) FROM review_topics_blind)"
    return f"row IN (SELECT row FROM review_topics_blind WHERE {share} >= least({ABOUT} * {usual}, (1 + {usual}) / 2))"


def prevalence(source: Source, scope: Scope = ALL) -> pd.DataFrame:
    """A row per group, largest first; none if no review has topics.

    Columns: `number`, `name`, its `share` of the talk, the `stars` of the reviews weighted by their share of it,
    and, the same in every row, the number of `reviews` and their `usual_stars`. `side` is 1 or -1 where the topic goes
    with more or fewer stars beyond chance.
    """
    groups = topic_groups(source)
    shares = [share_sql(group.topics) for group in groups]
    found = scope.query(
        source,
        f"""
        SELECT unnest($numbers) AS number, unnest($names) AS name,
            unnest([{", ".join(f"avg({share})" for share in shares)}]) AS share,
            unnest([{", ".join(f"weighted_avg(rating, {share})" for share in shares)}]) AS stars,
            count(*) AS reviews, avg(rating) AS usual_stars
        FROM {_REVIEWS} HAVING count(*) > 0
        """,
        numbers=[group.number for group in groups],
        names=[group.name for group in groups],
    )
    # The test takes the shares from the words alone: the others were inferred with the help of the stars.
    blind = ", ".join(f"corr(rating, {share_sql(group.topics, 'review_topics_blind')})" for group in groups)
    linked = scope.query(
        source, f"SELECT unnest([{blind}]) AS r, count(rating) AS n FROM review_topics_blind JOIN kept USING (row)"
    )
    gap = found["stars"] - found["usual_stars"]
    side = _linked(linked["r"], linked["n"])[: len(found)]
    found["side"] = side.where(side * gap >= CLEAR_GAP, 0)
    return found.sort_values("share", ascending=False, ignore_index=True)


def covariates(source: Source, scope: Scope = ALL) -> list[Covariate]:
    """Those that vary among the reviews."""
    levels = {"rating": _LEVELS["rating"], "time": "date"} | _LEVELS
    varies = ", ".join(f"coalesce(min({level}) < max({level}), false) AS {name}" for name, level in levels.items())
    found = scope.query(source, f"SELECT {varies} FROM {_REVIEWS}").iloc[0]
    return found.index[found].tolist()


def effects(source: Source, topics: tuple[int, ...], by: Covariate, scope: Scope = ALL) -> pd.DataFrame:
    """The mean `share` of some topics, with its `error` and 95% interval `low` to `high`, per `level` of a covariate.

    `side` is 1 or -1 for a level that differs from the average beyond chance.

    The error is what the method of composition (draw every review's shares from their posterior, estimate, combine by
    Rubin's rules) tends to with many draws: the spread of the shares plus twice their mean posterior variance.

    Over time the shares are those from the words alone. The others lean on the fitted curve of time, which would show
    its own noise as a trend, and lend every venue the trend of all.
    """
    table = "review_topics_blind" if by == "time" else "review_topics"
    share, doubt = share_sql(topics, table), share_sql(topics, "review_topic_variances")
    if by == "time":
        grain, dated = time_grain(source, scope), on_the_clock(source)
        level = f"if(date_precision IN {_EXACT_ENOUGH[grain]} OR NOT {dated}, NULL, date_trunc('{grain}', date))"
    else:
        level = _LEVELS[by]
    levels = scope.query(
        source,
        f"""
        SELECT {level} AS level, count(*) AS reviews, min(date) AS first_day, max(date) AS last_day,
            avg({share}) AS share, var_pop({share}) + 2 * avg({doubt}) AS variance
        FROM {table} {_FACTS} JOIN review_topic_variances USING (row)
        GROUP BY ALL HAVING level IS NOT NULL AND count(*) >= $enough ORDER BY level
        """,
        enough=MIN_REVIEWS,
    )
    n, variance = levels["reviews"], levels.pop("variance")
    pooled = (n * variance).sum() / max(n.sum(), 1)
    error = np.sqrt((n * variance + POOLED_WEIGHT * pooled) / (n + POOLED_WEIGHT) / n)
    low, high = (levels["share"] - Z_95 * error).clip(lower=0), (levels["share"] + Z_95 * error).clip(upper=1)
    gap = levels["share"] - (n * levels["share"]).sum() / max(n.sum(), 1)
    return levels.assign(error=error, low=low, high=high, side=sides(gap, p_of_z(gap / error)))


def differ(levels: pd.DataFrame) -> bool:
    """Whether the levels of `effects` differ by more than chance."""
    weights = levels["error"] ** -2
    gaps = levels["share"] - np.average(levels["share"], weights=weights)
    return bool(len(levels) > 1 and chdtrc(len(levels) - 1, weights @ gaps**2) < LEVEL)


def trend(periods: pd.DataFrame) -> int:
    """1 if the `effects` over time rise by more than chance, -1 if they fall, else 0."""
    weights = periods["error"] ** -2
    days = (periods["level"] - periods["level"].min()).dt.days
    days = days - np.average(days, weights=weights)
    rise = (weights * days) @ periods["share"]
    return int(np.sign(rise)) if chdtrc(1, rise**2 / (weights @ days**2)) < LEVEL else 0


def venue_shares(source: Source) -> pd.DataFrame:
    """Per `venue` (with its `venue_id`) and group `name`: `reviews`, the `share` and its `ratio` to all reviews' share.

    Shares of venues with few reviews are pulled towards the overall share. The most reviewed venues come first.
    `side` is 1 or -1 for a share that differs from the usual beyond chance.
    """
    groups = topic_groups(source)
    shares = {group.number: share_sql(group.topics) for group in groups}
    moments = ", ".join(f"avg({sql}) AS mean_{n}, var_samp({sql}) AS var_{n}" for n, sql in shares.items())
    venues = source.query(
        f"SELECT venue_id, count(*) AS reviews, {moments} FROM {_REVIEWS} GROUP BY ALL ORDER BY reviews DESC, venue_id"
    )
    n, labels = venues["reviews"], venues["venue_id"].map(venue_labels(source))

    def of(group: TopicGroup) -> pd.DataFrame:
        means = venues[f"mean_{group.number}"]
        share = shrink(n, means, venues[f"var_{group.number}"])["estimate"]
        usual, variance = np.average(means, weights=n), venues[f"var_{group.number}"].fillna(0)
        ratio = share / usual
        variance = np.maximum(variance, np.average(variance, weights=n))  # a small venue's own can be far too low
        return pd.DataFrame(
            {
                "venue_id": venues["venue_id"],
                "venue": labels,
                "name": group.name,
                "reviews": n,
                "share": share,
                "ratio": ratio,
                "z": ((means - usual) / np.sqrt(variance / n)).where(n >= MIN_REVIEWS),
            }
        )

    cells = pd.concat(map(of, groups)).sort_index(kind="stable").reset_index(drop=True)
    return cells.assign(side=sides(cells["z"], p_of_z(cells["z"]))).drop(columns="z")


def correlations(source: Source) -> pd.DataFrame:
    """The rank correlation of every two groups' shares across reviews, by name, with related groups adjacent.

    Shares are skewed, so a plain correlation passes its test too often.
    """
    from scipy.cluster.hierarchy import leaves_list, linkage

    groups = topic_groups(source)
    columns = ", ".join(f"{share_sql(group.topics)} AS share_{group.number}" for group in groups)
    shares = source.query(
        f"SELECT {columns} FROM review_topics SEMI JOIN kept USING (row) ORDER BY hash(row) LIMIT $most",
        most=CORRELATED_REVIEWS,
    )
    table = shares.set_axis([group.name for group in groups], axis="columns").rank().corr().fillna(0)
    order = leaves_list(linkage(table, "average", optimal_ordering=True)) if len(table) > 2 else range(len(table))
    return table.iloc[order, order]


def closest_pair(table: pd.DataFrame, reviews: int) -> tuple[str, str] | None:
    """The two groups of `correlations` that go together most, if any do beyond chance in so many `reviews`."""
    pairs = table.where(np.triu(np.ones(table.shape, bool), 1)).stack().dropna()
    together = pairs[_linked(pairs, min(reviews, CORRELATED_REVIEWS)) > 0]
    return together.idxmax() if len(together) else None


def _linked(correlation: pd.Series, n: pd.Series | int) -> pd.Series:
    """`sides` of correlations, by Fisher's transformation."""
    z = np.arctanh(correlation.astype(float).clip(-0.999, 0.999)) * np.sqrt(np.maximum(n - 3, 0))
    return sides(z, p_of_z(z))

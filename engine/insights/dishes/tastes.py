"""Telling dishes: what marks a cuisine, a venue and a guest."""

import pandas as pd

from engine.clock import inactive
from engine.cuisines import CUISINES
from engine.insights.dishes.mentions import OPINIONS, Selection
from engine.insights.restaurants.venues import venue_labels
from engine.source import Source

LIKED_FROM = 4  # stars; a venue's taste comes from these reviews, and from those without a rating
_GUEST = (
    "SELECT dish, sum(weight) AS weight FROM review_tastes JOIN kept USING (row) WHERE user_id = $guest GROUP BY ALL"
)
_VENUES = f"""
    SELECT venue_id, dish, sum(weight) AS weight FROM review_tastes JOIN kept USING (row)
    WHERE coalesce(rating, {LIKED_FROM}) >= {LIKED_FROM} GROUP BY ALL
"""


def telling(source: Source) -> pd.DataFrame:
    """The telling dishes in order, with `reviews`, and the venue (`label`) that holds the largest `share` of them."""
    dishes = source.query(
        """
        SELECT dish, any_value(score) AS score, any_value(cuisine) AS cuisine, any_value(method) AS method,
            sum(n)::INT AS reviews, first(venue_id ORDER BY n DESC, venue_id) AS venue_id, max(n) / sum(n) AS share
        FROM telling_dishes
            JOIN (SELECT dish, venue_id, count(*) n FROM review_tastes JOIN kept USING (row) GROUP BY ALL) USING (dish)
        GROUP BY dish ORDER BY score DESC, dish
        """
    )
    return dishes.assign(label=dishes["venue_id"].map(venue_labels(source)))


def by_cuisine(source: Source, *, cuisines: int = 14, dishes_each: int = 2) -> pd.DataFrame:
    """(cuisines, dishes): the share of each large cuisine's reviews that name each cuisine's most telling dishes."""
    shares = source.query(
        f"""
        WITH written AS (SELECT row, cuisine FROM kept JOIN {CUISINES} USING (venue_id) WHERE text IS NOT NULL),
        sizes AS (
            SELECT cuisine, count(*) AS size FROM written WHERE cuisine IN (SELECT cuisine FROM telling_dishes)
            GROUP BY ALL ORDER BY size DESC, cuisine LIMIT $cuisines
        ),
        shown AS (
            SELECT dish, row_number() OVER (ORDER BY size DESC, cuisine, score DESC, dish) AS place
            FROM telling_dishes JOIN sizes USING (cuisine)
            QUALIFY row_number() OVER (PARTITION BY cuisine ORDER BY score DESC, dish) <= $each
        )
        SELECT cuisine, dish, size, place, count(*) / size AS share
        FROM review_tastes JOIN shown USING (dish) JOIN written USING (row) JOIN sizes USING (cuisine)
        GROUP BY cuisine, dish, size, place ORDER BY size DESC, cuisine
        """,
        cuisines=cuisines,
        each=dishes_each,
    )
    table = shares.pivot(index="cuisine", columns="dish", values="share").fillna(0)
    return table.loc[shares["cuisine"].unique(), shares.sort_values("place")["dish"].unique()]


def guest_taste(source: Source, user_id: str) -> pd.DataFrame:
    """A guest's telling dishes, strongest first: `dish`, its `share` of the summed TF-IDF, `reviews` and `liked`."""
    return Selection(group=None, rolled_up=True, user_id=user_id).query(
        source,
        f"""
        SELECT dish, weight / sum(weight) OVER () AS share, reviews, liked FROM ({_GUEST})
            JOIN (SELECT dish, count(*) AS reviews, avg(likes) AS liked FROM {OPINIONS} GROUP BY ALL) USING (dish)
        ORDER BY share DESC, dish
        """,
    )


def venues_to_taste(source: Source, user_id: str, *, limit: int = 6) -> pd.DataFrame:
    """Active venues new to the guest (`venue_id`, `label`) by the cosine `match` of tastes, with shared `dishes`."""
    venues = source.query(
        f"""
        WITH guest AS (SELECT dish, weight / sqrt(sum(weight ** 2) OVER ()) AS mine FROM ({_GUEST})),
        venue AS (
            SELECT venue_id, dish, weight / sqrt(sum(weight ** 2) OVER (PARTITION BY venue_id)) AS theirs
            FROM ({_VENUES})
        )
        SELECT venue_id, sum(mine * theirs) AS match,
            list(dish ORDER BY mine * theirs DESC, dish)[:3] AS dishes
        FROM guest JOIN venue USING (dish) WHERE venue_id NOT IN (SELECT venue_id FROM kept WHERE user_id = $guest)
            AND NOT list_contains($inactive::VARCHAR[], venue_id)
        GROUP BY venue_id ORDER BY match DESC, venue_id LIMIT $limit
        """,
        guest=user_id,
        inactive=inactive(source),
        limit=limit,
    )
    return venues.assign(label=venues["venue_id"].map(venue_labels(source)))

"""Where else a restaurant's unhappy guests go, and what they praise there.

Every figure is of at least `FEWEST_GUESTS` people and none holds an id, so that nobody's trail can be followed.
"""

from typing import NamedTuple

import pandas as pd

from engine.clock import inactive
from engine.columns import CUISINE, ROW, USER_ID, VENUE_ID
from engine.insights.restaurants.ratings import LOW_STARS
from engine.insights.sentiment.themes import READABLE
from engine.recommenders.visits import LIKED
from engine.source import Source

FEWEST_MOVERS = 8
FEWEST_GUESTS = 3
SURE = 0.9  # the confidence from which a quote that reads well comes first

# A guest's verdict on a restaurant is their latest rating of it.
_LATEST = "QUALIFY row_number() OVER (PARTITION BY user_id, venue_id ORDER BY date DESC NULLS LAST, row DESC) = 1"
_UNHAPPY = f"""
    SELECT row, user_id FROM kept WHERE venue_id = $venue AND user_id IS NOT NULL AND rating IS NOT NULL
    {_LATEST} AND rating <= {LOW_STARS}
"""
_HAPPY_VISITS = f"""
    SELECT row, user_id, venue_id, cuisine, rating
    FROM (SELECT row, user_id, venue_id, rating, date FROM kept) SEMI JOIN ({_UNHAPPY}) USING (user_id)
    JOIN venues USING (venue_id) WHERE venue_id <> $venue AND rating IS NOT NULL
    {_LATEST} AND rating >= {LIKED} ORDER BY row
"""
_POINTS = f"""
    SELECT row, field, start, stop, point, kind, point_catalogue.label, themes.label AS theme
    FROM points JOIN point_catalogue USING (point) JOIN themes USING (theme)
    WHERE row IN (SELECT unnest($rows::INT[]))
    ORDER BY least(confidence, {SURE}) DESC, {READABLE} DESC, confidence DESC, row, field, start, point
"""


class Elsewhere(NamedTuple):
    """Of the `unhappy` guests who have an id, the `movers` liked another restaurant. With too few, the rest is None.

    Each table has its number of `guests` and the `rows` of their reviews, the most guests first.

    - `venues`: by the id of an active restaurant, also their mean `stars` and the labels of what they `praise` there.
    - `cuisines`: by cuisine.
    - `praise`: by point, also its `label`, its `theme`'s, and how many of these guests `faulted` that theme here (0 if
      too few to say). None too if the reviews were not read for points.
    - `quotes`: the marks of one review for each of those points, each by another guest.
    """

    unhappy: int
    movers: int
    venues: pd.DataFrame | None = None
    cuisines: pd.DataFrame | None = None
    praise: pd.DataFrame | None = None
    quotes: pd.DataFrame | None = None


def elsewhere(source: Source, venue_id: str) -> Elsewhere:
    unhappy, visits = (source.query(sql, venue=venue_id) for sql in (_UNHAPPY, _HAPPY_VISITS))
    found = Elsewhere(len(unhappy), visits[USER_ID].nunique())
    if found.movers < FEWEST_MOVERS:
        return found
    venues = _crowds(visits[~visits[VENUE_ID].isin(inactive(source))], VENUE_ID, stars=("rating", "mean"))
    found = found._replace(venues=venues.assign(praise=[()] * len(venues)), cuisines=_crowds(visits, CUISINE))
    if not source.has("points"):
        return found

    points = source.query(_POINTS, rows=[*visits[ROW].tolist(), *unhappy[ROW].tolist()])
    faults = points[points["kind"] != "praise"].merge(unhappy)[[USER_ID, "theme"]].drop_duplicates()
    praised = points[points["kind"] == "praise"].merge(visits)
    praise = _crowds(praised, "point", label=("label", "first"), theme=("theme", "first"))
    faulted = praised.merge(faults).groupby("point")[USER_ID].nunique().reindex(praise.index, fill_value=0)
    there = praised.groupby([VENUE_ID, "label"])[USER_ID].nunique().sort_values(ascending=False, kind="stable")
    said = there.index[there >= FEWEST_GUESTS].tolist()
    return found._replace(
        venues=venues.assign(praise=[tuple(label for at, label in said if at == venue) for venue in venues.index]),
        praise=praise.assign(faulted=faulted.where(faulted >= FEWEST_GUESTS, 0)),
        quotes=_quotes(praised, praise.index),
    )


def _crowds(reviews: pd.DataFrame, by: str, **more: tuple[str, str]) -> pd.DataFrame:
    table = reviews.groupby(by).agg(guests=(USER_ID, "nunique"), rows=(ROW, lambda rows: (*sorted({*rows}),)), **more)
    return table[table["guests"] >= FEWEST_GUESTS].sort_values("guests", ascending=False, kind="stable")


def _quotes(praised: pd.DataFrame, points: pd.Index) -> pd.DataFrame:
    chosen: list[int] = []
    for point in points:
        fresh = (praised["point"] == point) & ~praised[USER_ID].isin(praised[USER_ID][chosen])
        chosen += praised.index[fresh][:1].tolist()
    return praised.loc[chosen, [ROW, "field", "start", "stop", "point"]].assign(sentiment=1).reset_index(drop=True)

"""Which venues meet a guest's wishes: cuisine, price, distance and dish."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.clock import inactive
from engine.columns import CUISINE, LATITUDE, LONGITUDE, PRICE, VENUE_ID
from engine.cuisines import CUISINES
from engine.errors import UserError
from engine.recommenders.places import km_between, points
from engine.source import Source

_SERVING_THE_DISH = """
    SELECT venue_id FROM dish_mentions JOIN kept USING (row) WHERE lower($dish) IN (lower(dish), lower(family))
    GROUP BY venue_id HAVING avg(sentiment) >= 0
"""


@dataclass(frozen=True, kw_only=True)
class Wishes:
    """A venue must meet every wish that is given; one that lacks the fact does not meet it."""

    cuisine: str | Sequence[str] = ()  # any of these, as its cuisine or among its tags
    price: int | Sequence[int] = ()  # any of these levels, 1 to 4
    near: str | tuple[float, float] | None = None  # a venue's id, or a latitude and a longitude
    within_km: float = 3.0
    dish: str | None = None  # named in its reviews, and not faulted on balance
    include_inactive: bool = False  # also venues without a review in the last 12 months, which may have closed


def venues_meeting(source: Source, wishes: Wishes) -> pd.Series:
    """The ids of those venues."""
    venues = source.table("venues")
    meets = ~venues[VENUE_ID].isin([] if wishes.include_inactive else inactive(source))
    if cuisines := [str(cuisine).casefold() for cuisine in np.atleast_1d(wishes.cuisine)]:
        kinds = source.query(f"FROM {CUISINES}")
        meets &= venues[VENUE_ID].isin(kinds[VENUE_ID][kinds[CUISINE].astype("str").str.casefold().isin(cuisines)])
    if np.size(wishes.price):
        meets &= venues[PRICE].isin(np.atleast_1d(wishes.price))
    if wishes.near is not None:
        places = points(venues[LATITUDE].to_numpy(float), venues[LONGITUDE].to_numpy(float))
        meets &= km_between(places, _centre(wishes.near, venues, places)) <= wishes.within_km
    if wishes.dish:
        if not source.has("dish_mentions"):
            raise UserError("This analysis has no dishes to filter by.")
        meets &= venues[VENUE_ID].isin(source.query(_SERVING_THE_DISH, dish=wishes.dish)[VENUE_ID])
    return venues[VENUE_ID][meets]


def wish_choices(source: Source, *, most: int = 300) -> dict[str, list]:
    """What the data allows a guest to wish for, commonest first: cuisine, price, near (venue ids) and dish."""
    venues = source.table("venues")
    dishes = "SELECT family FROM dish_mentions GROUP BY family ORDER BY count(*) DESC, family LIMIT $most"
    return {
        "cuisine": source.query(f"FROM {CUISINES} ORDER BY cuisine")[CUISINE].value_counts().index[:most].tolist(),
        "price": sorted(venues[PRICE].dropna().astype(int).unique().tolist()),
        "near": venues.dropna(subset=[LATITUDE, LONGITUDE])[VENUE_ID].tolist(),
        "dish": source.query(dishes, most=most)["family"].tolist() if source.has("dish_mentions") else [],
    }


def _centre(near: str | tuple[float, float], venues: pd.DataFrame, places: np.ndarray) -> np.ndarray:
    if not np.isfinite(places).any():
        raise UserError("A filter by distance needs the venues' latitude and longitude, and the file has none.")
    if isinstance(near, str):
        centre = places[venues[VENUE_ID] == near]
    else:
        centre = points(*np.array(near, float)[:, None]) if np.shape(near) == (2,) else places[:0]
    if not len(centre) or not np.isfinite(centre).all():
        raise UserError(f"“{near}” is neither a venue with a known position nor a latitude and a longitude.")
    return centre

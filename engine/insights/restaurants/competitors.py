"""Whom a venue competes with."""

import numpy as np
import pandas as pd

from engine.clock import inactive
from engine.source import Source
from engine.venue_groups import OWN_GROUP, groups

FEWEST_REVIEWS = 10
_KM_PER_DEGREE = 111.2
# Another cuisine counts as this many doublings of distance; and so on.
_OTHER_CUISINE, _PER_PRICE_LEVEL, _OTHER_CITY, _PER_SHARED_GUESTS = 3.0, 0.75, 2.0, 0.5


def competitors(source: Source, venue_id: str, *, limit: int = 4) -> pd.DataFrame:
    """The venues most like it in place, cuisine, price and guests: `venue_id`, `cuisine`, `km` and `shared` guests.

    Branches of the same name are no competitors, unless there is nothing else. Inactive venues never are, and
    nor is one of the analyst's own restaurants to another.
    """
    venues = source.query(
        """
        SELECT venue_id, name, cuisine, price, city, latitude, longitude, reviews, shared
        FROM venues JOIN (
            SELECT venue_id, count(*) AS reviews,
                count(DISTINCT user_id) FILTER (user_id IN (SELECT user_id FROM kept WHERE venue_id = $venue)) AS shared
            FROM kept GROUP BY ALL
        ) USING (venue_id) ORDER BY venue_id
        """,
        venue=venue_id,
    ).set_index("venue_id")
    mine = groups(source).get(OWN_GROUP, [])
    no_rivals = [venue_id, *inactive(source), *(mine if venue_id in mine else [])]
    own, others = venues.loc[venue_id], venues.drop(no_rivals, errors="ignore")
    east = (others["longitude"] - own["longitude"]) * np.cos(np.radians(own["latitude"]))
    km = _KM_PER_DEGREE * np.hypot(others["latitude"] - own["latitude"], east)
    remoteness = (
        np.log2(1 + km).fillna(_OTHER_CITY * (1 + others["city"].ne(own["city"])))
        + _OTHER_CUISINE * others["cuisine"].ne(own["cuisine"])
        + _PER_PRICE_LEVEL * (others["price"] - own["price"]).abs().fillna(1)
        - _PER_SHARED_GUESTS * np.log2(1 + others["shared"])
    )
    ranked = others.assign(
        km=km, branch=others["name"] == own["name"], thin=others["reviews"] < FEWEST_REVIEWS, remoteness=remoteness
    ).sort_values(["thin", "branch", "remoteness", "reviews"], ascending=[True, True, True, False])
    return ranked.head(limit)[["cuisine", "km", "shared"]].reset_index()

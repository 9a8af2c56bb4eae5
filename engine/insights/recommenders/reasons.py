"""What links a recommended venue to a guest's history. These are facts from the reviews, the same for any model."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.columns import CUISINE, LATITUDE, LONGITUDE, NAME, VENUE_ID
from engine.recommenders.places import km_between, points
from engine.recommenders.visits import LIKED
from engine.source import Source

NEARBY_KM = 1.0
FEWEST_SHARED = 3
SMALLEST_LIFT = 2.0
"""How many times more guests than chance two venues must share."""

_COUNTED = {
    False: "SELECT user_id, venue_id, rating FROM kept",
    True: "SELECT user_id, venue_id, rating FROM reviews SEMI JOIN (SELECT row FROM splits WHERE trains) USING (row)",
}
_LINKS = """
    WITH counted AS MATERIALIZED ({counted}),
    history AS (SELECT DISTINCT venue_id FROM counted WHERE user_id = $user AND coalesce(rating >= $liked, true)),
    theirs AS (SELECT DISTINCT user_id, venue_id FROM counted SEMI JOIN history USING (venue_id)),
    picked AS (SELECT DISTINCT user_id, venue_id FROM counted WHERE list_contains($picks, venue_id)),
    shared AS (
        SELECT picked.venue_id, theirs.venue_id AS other, count(*) AS shared
        FROM picked JOIN theirs USING (user_id) GROUP BY ALL
    )
    SELECT picks.venue_id, other, coalesce(shared, 0) AS shared,
        shared * (SELECT count(DISTINCT user_id) FROM counted) / (guests * other_guests) AS lift
    FROM (SELECT venue_id, count(*) AS guests FROM picked GROUP BY ALL) picks
    CROSS JOIN (SELECT venue_id AS other, count(*) AS other_guests FROM theirs GROUP BY ALL)
    LEFT JOIN shared USING (venue_id, other) ORDER BY shared DESC, other
"""
_FANS = """
    SELECT venue_id, count(*) FILTER (coalesce(rating >= $liked, true)) AS amount FROM ({counted})
    WHERE list_contains($picks, venue_id) GROUP BY ALL
"""


def reasons(source: Source, user_id: str | None, picks: Sequence[str], *, training_only: bool = False) -> pd.DataFrame:
    """For each venue of `picks`, its index, the strongest link to a venue that the guest liked: kind, other, amount.

    The kinds, strongest first: chain; nearby (amount: km); guests (amount: how many went to both); cuisine; and,
    without any link, fans (amount: reviews that liked it).
    """
    counted, asked = _COUNTED[training_only], {"picks": list(picks) or [""], "liked": LIKED}
    links = source.query(_LINKS.format(counted=counted), user=user_id or "", **asked)
    venues = source.table("venues").set_index(VENUE_ID)
    these, others = (venues.loc[links[column]].reset_index(drop=True) for column in (VENUE_ID, "other"))
    km = km_between(
        *(points(side[LATITUDE].to_numpy(float), side[LONGITUDE].to_numpy(float)) for side in (these, others))
    )
    found = [
        links[these[NAME].str.casefold() == others[NAME].str.casefold()].assign(kind="chain", amount=np.nan),
        links.assign(kind="nearby", amount=km)[km <= NEARBY_KM].sort_values("amount"),
        links.assign(kind="guests", amount=links["shared"]).query(
            "shared >= @FEWEST_SHARED and lift >= @SMALLEST_LIFT"
        ),
        links[these[CUISINE] == others[CUISINE]].assign(kind="cuisine", amount=np.nan),
        source.query(_FANS.format(counted=counted), **asked).assign(kind="fans"),
        pd.DataFrame({VENUE_ID: list(picks), "kind": "fans", "amount": 0}),
    ]
    return pd.concat(found).drop_duplicates(VENUE_ID).set_index(VENUE_ID)[["kind", "other", "amount"]]

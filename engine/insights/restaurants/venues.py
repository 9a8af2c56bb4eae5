"""Statistics of restaurants."""

import pandas as pd
from rapidfuzz import process

from engine.errors import UserError
from engine.insights.restaurants.ratings import LOW_STARS
from engine.insights.shrinkage import shrink
from engine.source import Source
from engine.venue_groups import OWN_GROUP, groups


def venue_labels(source: Source) -> pd.Series:
    """A label for each reviewed venue id, the most reviewed first. Namesakes get their city, then a number."""
    labels = source.query(
        """
        WITH named AS (
            SELECT venue_id, reviews,
                concat_ws(', ', name, CASE WHEN count(*) OVER (PARTITION BY name) > 1 THEN city END) AS label
            FROM venues JOIN (SELECT venue_id, count(*) AS reviews FROM reviews GROUP BY ALL) USING (venue_id)
        )
        SELECT venue_id, CASE WHEN count(*) OVER (PARTITION BY label) = 1 THEN label
            ELSE label || ' #' || row_number() OVER (PARTITION BY label ORDER BY venue_id) END AS label
        FROM named ORDER BY reviews DESC, venue_id
        """
    )
    return labels.set_index("venue_id")["label"]


def venue_choices(source: Source) -> pd.Series:
    """The labels of the venues that have reviews in `kept`, the analyst's own first."""
    labels = venue_labels(source)
    labels = labels[labels.index.isin(source.query("SELECT DISTINCT venue_id FROM kept")["venue_id"])]
    return labels.iloc[(~labels.index.isin(groups(source).get(OWN_GROUP, []))).argsort(kind="stable")]


def find_venue(source: Source, name: str) -> str:
    """The id of the venue that has this id or, in any letter case, this label."""
    labels = venue_labels(source)
    if name in labels.index:
        return name
    for venue_id in labels.index[labels.str.casefold() == name.strip().casefold()]:
        return str(venue_id)
    closest = [label for label, _, _ in process.extract(name, labels.tolist(), processor=str.casefold, limit=3)]
    raise UserError(f"No restaurant is called “{name}”. The closest are: {'; '.join(closest)}.")


def league(source: Source) -> pd.DataFrame:
    """Every venue with its `reviews`, `rated`, mean `rating` and `low_share`, best first by the fair rating.

    The fair rating, `estimate` with its interval `low` to `high`, is the mean shrunk for volume.
    """
    venues = source.query(
        """
        SELECT * FROM (SELECT venue_id, name, cuisine, price, city, latitude, longitude FROM venues) JOIN (
            SELECT venue_id, count(*) AS reviews, count(rating) AS rated, avg(rating) AS rating,
                var_samp(rating) AS variance, avg((rating <= $low)::INT) AS low_share
            FROM kept GROUP BY ALL
        ) USING (venue_id) ORDER BY venue_id
        """,
        low=LOW_STARS,
    )
    fair = shrink(venues["rated"], venues["rating"], venues.pop("variance")).clip(upper=5)
    venues = venues.join(fair).assign(
        label=venues["venue_id"].map(venue_labels(source)),
        rank=fair["estimate"].rank(ascending=False, method="min"),
        own=venues["venue_id"].isin(groups(source).get(OWN_GROUP, [])),
    )
    return venues.sort_values(["estimate", "reviews"], ascending=False, ignore_index=True)

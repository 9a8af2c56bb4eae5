"""Statistics of restaurants."""

import pandas as pd
from rapidfuzz import process

from engine.clock import activity, inactive
from engine.errors import UserError
from engine.insights.chance import against_the_rest
from engine.insights.restaurants.ratings import LOW_STARS
from engine.insights.scope import ALL, Scope
from engine.insights.shrinkage import shrink
from engine.periods import written
from engine.source import Source, recalled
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
    """The labels of the venues that have reviews in `kept`, the analyst's own first and inactive ones last."""
    labels = venue_labels(source)
    labels = labels[labels.index.isin(source.query("SELECT DISTINCT venue_id FROM kept")["venue_id"])]
    last = 2 * ~labels.index.isin(groups(source).get(OWN_GROUP, [])) + labels.index.isin(inactive(source))
    return labels.iloc[last.argsort(kind="stable")]


def find_venue(source: Source, name: str) -> str:
    """The id of the venue that has this id or, in any letter case, this label."""
    labels = venue_labels(source)
    if name in labels.index:
        return name
    for venue_id in labels.index[labels.str.casefold() == name.strip().casefold()]:
        return str(venue_id)
    closest = [label for label, _, _ in process.extract(name, labels.tolist(), processor=str.casefold, limit=3)]
    raise UserError(f"No restaurant is called “{name}”. The closest are: {'; '.join(closest)}.")


@recalled
def league(source: Source, scope: Scope = ALL) -> pd.DataFrame:
    """Every venue with its `reviews`, `rated`, mean `rating` and `low_share`, best first by the fair rating.

    The fair rating, `estimate` with its interval `low` to `high`, is the mean shrunk for volume. `side` is 1 or -1 for
    a venue rated above or below the others beyond chance. `rank` is among all the `active` venues, whichever the scope
    lists; the others come last, with their `last_review`.
    """
    venues = scope.everywhere.query(
        source,
        """
        SELECT * FROM (SELECT venue_id, name, cuisine, tags, price, city, latitude, longitude FROM venues) JOIN (
            SELECT venue_id, count(*) AS reviews, count(rating) AS rated, avg(rating) AS rating,
                var_samp(rating) AS variance, avg((rating <= $low)::INT) AS low_share
            FROM kept GROUP BY ALL
        ) USING (venue_id) ORDER BY venue_id
        """,
        low=LOW_STARS,
    ).join(activity(source), on="venue_id")
    n, rating, variance = venues["rated"], venues["rating"], venues.pop("variance")
    fair = shrink(n, rating, variance).clip(upper=5)
    venues = venues.join(fair).assign(
        label=venues["venue_id"].map(venue_labels(source)),
        rank=fair["estimate"].where(venues["active"]).rank(ascending=False, method="min"),
        side=against_the_rest(n, (rating.clip(1, 5) - 1) / 4, variance / 16),
        own=venues["venue_id"].isin(groups(source).get(OWN_GROUP, [])),
    )
    listed = venues[scope.holds(venues["venue_id"])]
    return listed.sort_values(["active", "estimate", "reviews"], ascending=False, ignore_index=True)


def standing(venue: pd.Series, n_ranked: int) -> str:
    """Where a row of `league` stands, as a phrase. Empty if there is nothing to say."""
    if not venue["active"]:
        return f"inactive: no review since {written(venue['last_review'])}"
    return f"ranked {venue['rank']:,.0f} of {n_ranked:,}" if pd.notna(venue["rank"]) and n_ranked > 1 else ""

"""Which personas a venue draws, and which it disappoints."""

import numpy as np
import pandas as pd

from engine.insights.chance import p_of_stars, p_of_z, p_values, sides
from engine.insights.personas.portraits import MEMBERS
from engine.insights.personas.structure import guests_form_groups
from engine.insights.restaurants.venues import venue_labels
from engine.insights.shrinkage import shrink
from engine.recommenders.personas.fitted import FittedPersonas
from engine.source import Source

FEWEST_REVIEWS = 3
"""By a persona, for its verdict on a venue to be shown."""


def audience(source: Source, venue_id: str) -> pd.DataFrame:
    """persona, name, `share` of the venue's guests, `usual` share at all venues, lift and reviews; by falling share.

    With few reviews or none, the shares lean on venues that are described alike. `side` is 1 for a persona that it
    draws beyond chance; never if guests form no groups, since personas are made from these very visits.
    """
    table = source.query(
        f"""
        SELECT persona, name, share, usual, share / usual AS lift, reviews, everywhere
        FROM venue_personas JOIN personas USING (persona) JOIN (
            SELECT persona, count(*) FILTER (venue_id = $venue) AS reviews, count(*) AS everywhere,
                count(*) / sum(count(*)) OVER () AS usual
            FROM {MEMBERS} GROUP BY persona
        ) USING (persona) WHERE venue_id = $venue ORDER BY share DESC, persona
        """,
        venue=venue_id,
    )
    here, elsewhere = table["reviews"], table.pop("everywhere") - table["reviews"]
    n, n_others = 0 * here + here.sum(), 0 * here + elsewhere.sum()
    side = sides(here / n - elsewhere / n_others, p_values(n, here / n, n_others, elsewhere / n_others))
    return table.assign(side=side * guests_form_groups(source))


def likely_audience(fitted: FittedPersonas, **description: object) -> pd.DataFrame:
    """As `audience`, but by falling lift, for a venue known only by a description: see `Lookalikes`."""
    lookalikes = fitted.model.audiences.lookalikes
    shares = lookalikes.shares(pd.DataFrame([description]))[0]
    table = pd.DataFrame({"name": fitted.persona_names, "share": shares, "usual": lookalikes.overall})
    table.insert(0, "persona", table.index + 1)
    return table.assign(lift=shares / lookalikes.overall).sort_values("lift", ascending=False, ignore_index=True)


def judges_by_stars(source: Source) -> bool:
    """Otherwise verdicts are in points of sentiment."""
    rated = source.query("SELECT count(rating) > 0 FROM kept").iloc[0, 0]
    return bool(rated) or not source.has("review_sentiment")


def verdicts(source: Source, venue_id: str) -> pd.DataFrame:
    """How far each persona's verdict on the venue is from its verdict on all venues, the least happy first.

    Columns: persona, name, reviews, mean, usual, and the gap's `estimate` with its 95% range `low` to `high`. A small
    group's gap is pulled towards the venue's overall one. `side` is 1 or -1 for a gap beyond chance.
    """
    judged = f"SELECT persona, venue_id, rating AS verdict FROM {MEMBERS}"
    if not judges_by_stars(source):
        judged = f"SELECT persona, venue_id, score AS verdict FROM {MEMBERS} JOIN review_sentiment USING (row)"
    table = source.query(
        f"""
        SELECT * FROM (SELECT persona, name FROM personas) JOIN (
            SELECT persona, avg(verdict) AS usual, count(verdict) FILTER (venue_id = $venue) AS reviews,
                avg(verdict) FILTER (venue_id = $venue) AS mean,
                var_samp(verdict) FILTER (venue_id = $venue) AS variance,
                count(verdict) AS everywhere, var_samp(verdict) AS spread
            FROM ({judged}) GROUP BY persona
        ) USING (persona) ORDER BY persona
        """,
        venue=venue_id,
    )
    n, gap, variance = table["reviews"], table["mean"] - table["usual"], table.pop("variance")
    everywhere, spread = table.pop("everywhere"), np.fmax(table.pop("spread"), variance)
    p = p_of_z(gap / np.sqrt(spread / n))
    if judges_by_stars(source):
        p = p_of_stars(n, table["mean"], everywhere, table["usual"], spread)
    table = table.join(shrink(n, gap, variance)).assign(side=sides(gap, p.where(n >= FEWEST_REVIEWS)))
    return table[table["reviews"] >= FEWEST_REVIEWS].sort_values("estimate", kind="stable", ignore_index=True)


def catalogue(source: Source) -> pd.DataFrame:
    """Every venue by its id, reviewed or not, the busiest first: a distinct label, cuisine, price, city, reviews."""
    venues = source.query(
        """
        SELECT venue_id, name, cuisine, price, city, coalesce(reviews, 0) AS reviews
        FROM (SELECT venue_id, name, cuisine, price, city FROM venues)
        LEFT JOIN (SELECT venue_id, count(*) AS reviews FROM kept GROUP BY ALL) USING (venue_id)
        ORDER BY reviews DESC, venue_id
        """
    ).set_index("venue_id")
    labels = venue_labels(source).reindex(venues.index).fillna(venues.pop("name"))
    return venues.assign(label=labels.mask(labels.duplicated(), labels + " (" + venues.index + ")"))


def centre_of(source: Source, city: str | None) -> dict[str, float]:
    """The latitude and longitude of the middle of a city's venues, NaN if unknown."""
    sql = "SELECT median(latitude) AS latitude, median(longitude) AS longitude FROM venues WHERE city = $city"
    return source.query(sql, city=city).iloc[0].astype(float).to_dict()

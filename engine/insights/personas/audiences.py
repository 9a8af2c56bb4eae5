"""Which personas a venue draws, and which it disappoints."""

import numpy as np
import pandas as pd
from scipy import sparse

from engine.insights.chance import p_of_stars, p_of_z, p_values, sides
from engine.insights.personas.portraits import MEMBERS, named
from engine.insights.personas.structure import guests_form_groups
from engine.insights.restaurants.venues import venue_labels
from engine.insights.shrinkage import shrink
from engine.recommenders.personas.documents import FEWEST_STARS
from engine.recommenders.personas.fitted import load_fitted
from engine.recommenders.visits import LIKED
from engine.source import Source

FEWEST_REVIEWS = 3
"""By a persona, for its verdict on a venue to be shown."""
CLEAR_LIFT = 1.5
_OTHER_VISITS = """
    SELECT dense_rank() OVER (ORDER BY user_id) - 1 AS guest, venue_id, arg_max(rating, (date, row)) AS stars
    FROM reviews ANTI JOIN left_out USING (row) SEMI JOIN (FROM kept WHERE venue_id = $venue) USING (user_id)
    WHERE venue_id != $venue GROUP BY user_id, venue_id ORDER BY ALL
"""


def audience(source: Source, venue_id: str) -> pd.DataFrame:
    """persona, name, `reviews` here, their `share`, its `usual` share at all venues, and lift; by falling share.

    Without reviews, the shares are forecast from venues that are described alike. `side` is 1 for a persona that the
    venue draws beyond chance. That is tested on `regulars`, its guests by the persona that their other venues alone
    give them: the visit here helped to place them, and would prove anything.
    """
    table = source.query(
        f"""
        SELECT persona, reviews, coalesce(reviews / nullif(sum(reviews) OVER (), 0), forecast) AS share, usual
        FROM (SELECT persona, share AS forecast FROM venue_personas WHERE venue_id = $venue) JOIN (
            SELECT persona, count(*) FILTER (venue_id = $venue) AS reviews, count(*) / sum(count(*)) OVER () AS usual
            FROM {MEMBERS} GROUP BY persona
        ) USING (persona) ORDER BY share DESC, persona
        """,
        venue=venue_id,
    )
    table = named(source, table).assign(lift=table["share"] / table["usual"])
    table = table.join(_by_other_visits(source, venue_id), on="persona")
    return table.assign(side=(table.pop("drawn") & (table["lift"] >= CLEAR_LIFT)).astype(int))


def _by_other_visits(source: Source, venue_id: str) -> pd.DataFrame:
    """By persona: the venue's `regulars`, their `regular_share`, its `regular_usual` at all venues, and `drawn`."""
    fitted, visits = load_fitted(source.folder_of("personas")), source.query(_OTHER_VISITS, venue=venue_id)
    personas, lengths = fitted.model.personas, np.diff(fitted.documents.indptr)
    visits = visits.assign(venue=visits["venue_id"].map(fitted.number_of)).dropna(subset="venue")
    placed = np.zeros(0, int)
    if len(visits):
        stars = visits["stars"].astype(float).fillna(LIKED).clip(FEWEST_STARS)
        shape = visits["guest"].max() + 1, len(fitted.venues)
        placed = personas.place(sparse.csr_array((stars, (visits["guest"], visits["venue"].astype(int))), shape))[1]
    numbers = pd.RangeIndex(1, len(personas) + 1)
    here = pd.Series(np.bincount(placed[placed >= 0], minlength=len(personas)), numbers)
    returning = lengths > 1
    everywhere = pd.Series(np.bincount(personas.of_guest[returning], lengths[returning], len(personas)), numbers)
    share, usual = here / here.sum(), everywhere / everywhere.sum()
    p = p_values(0 * here + here.sum(), share, 0 * here + everywhere.sum(), usual)
    drawn = (sides(share - usual, p) > 0) & (share >= CLEAR_LIFT * usual) & (here >= FEWEST_REVIEWS)
    return pd.DataFrame(
        {"regulars": here, "regular_share": share, "regular_usual": usual, "drawn": drawn & guests_form_groups(source)}
    )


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
        SELECT persona, avg(verdict) AS usual, count(verdict) FILTER (venue_id = $venue) AS reviews,
            avg(verdict) FILTER (venue_id = $venue) AS mean, var_samp(verdict) FILTER (venue_id = $venue) AS variance,
            count(verdict) AS everywhere, var_samp(verdict) AS spread
        FROM ({judged}) GROUP BY persona ORDER BY persona
        """,
        venue=venue_id,
    )
    n, gap, variance = table["reviews"], table["mean"] - table["usual"], table.pop("variance")
    everywhere, spread = table.pop("everywhere"), np.fmax(table.pop("spread"), variance)
    p = p_of_z(gap / np.sqrt(spread / n))
    if judges_by_stars(source):
        p = p_of_stars(n, table["mean"], everywhere, table["usual"], spread)
    table = named(source, table).join(shrink(n, gap, variance)).assign(side=sides(gap, p.where(n >= FEWEST_REVIEWS)))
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

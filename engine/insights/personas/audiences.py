"""Which personas a venue draws, and which it disappoints.

Both are told from its regulars, each in the persona that their other venues alone give them. A guest's own persona will
not do: the visit here helped to place them, and more so the more stars they gave.
"""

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
    SELECT user_id, venue_id, arg_max(rating, (date, row)) AS stars
    FROM reviews ANTI JOIN left_out USING (row) SEMI JOIN (FROM kept WHERE venue_id = $venue) USING (user_id)
    WHERE venue_id != $venue GROUP BY ALL ORDER BY ALL
"""
_REGULARS = (
    "(SELECT user_id FROM reviews ANTI JOIN left_out USING (row) GROUP BY ALL HAVING min(venue_id) < max(venue_id))"
)


def audience(source: Source, venue_id: str) -> pd.DataFrame:
    """persona, name, its regulars' `reviews` here, their `rows` and `share`, the `usual` share everywhere, and lift.

    By falling share. `side` is 1 for a persona that the venue draws beyond chance. Without a regular, the shares are
    a forecast that leans on venues which are near and alike.
    """
    table = _by_persona(source, venue_id)
    here, everywhere = table["reviews"], table["everywhere"]
    table["share"], table["usual"] = here / here.sum(), everywhere / everywhere.sum()
    guests = 0 * here + table["guests"].sum()
    p = p_values(guests, table["share"], 0 * here + everywhere.sum(), table["usual"])
    if not here.any():
        sql = "SELECT persona, share FROM venue_personas WHERE venue_id = $venue"
        table["share"] = table["persona"].map(source.query(sql, venue=venue_id).set_index("persona")["share"])
    table["lift"] = table["share"] / table["usual"]
    drawn = (sides(table["lift"] - 1, p) > 0) & (table["lift"] >= CLEAR_LIFT) & (table["guests"] >= FEWEST_REVIEWS)
    table["side"] = (drawn & guests_form_groups(source)).astype(int)
    table = table[["persona", "name", "reviews", "rows", "share", "usual", "lift", "side"]].dropna(subset="share")
    return table.sort_values("share", ascending=False, kind="stable", ignore_index=True)


def judges_by_stars(source: Source) -> bool:
    """Otherwise verdicts are in points of sentiment."""
    rated = source.query("SELECT count(rating) > 0 FROM kept").iloc[0, 0]
    return bool(rated) or not source.has("review_sentiment")


def verdicts(source: Source, venue_id: str) -> pd.DataFrame:
    """How far each persona's verdict on the venue is from its verdict on all venues, the least happy first.

    Columns: persona, name, reviews, their `rows`, mean, usual, and the gap's `estimate` with its 95% range `low` to
    `high`. A small group's gap is pulled towards the venue's overall one. `side` is 1 or -1 for a gap beyond chance.
    """
    table = _by_persona(source, venue_id, judged_only=True)
    n, gap, variance = table["reviews"], table["mean"] - table["usual"], table["variance"]
    spread = np.fmax(table["spread"], variance)
    p = p_of_z(gap / np.sqrt(spread / n))
    if judges_by_stars(source):
        p = p_of_stars(n, table["mean"], table["everywhere"], table["usual"], spread)
    table = table[["persona", "name", "reviews", "rows", "mean", "usual"]].join(shrink(n, gap, variance))
    table["side"] = sides(gap, p.where(n >= FEWEST_REVIEWS))
    return table[n >= FEWEST_REVIEWS].sort_values("estimate", kind="stable", ignore_index=True)


def _by_persona(source: Source, venue_id: str, *, judged_only: bool = False) -> pd.DataFrame:
    """Each persona's regulars: their `guests`, `reviews`, `rows`, `mean` verdict and its `variance` here, and the same
    three figures at all venues: `everywhere`, `usual` and `spread`.
    """
    judged = f"SELECT *, rating AS verdict FROM {MEMBERS}"
    if not judges_by_stars(source):
        judged = f"SELECT m.*, score AS verdict FROM {MEMBERS} m LEFT JOIN review_sentiment USING (row)"
    judged = f"({judged} WHERE verdict IS NOT NULL)" if judged_only else f"({judged})"
    overall = source.query(
        f"""
        SELECT persona, count(*) AS everywhere, avg(verdict) AS usual, var_samp(verdict) AS spread
        FROM {judged} SEMI JOIN {_REGULARS} USING (user_id) GROUP BY persona ORDER BY persona
        """
    )
    own = source.query(f"SELECT row, user_id, verdict FROM {judged} WHERE venue_id = $venue ORDER BY 1", venue=venue_id)
    own = own.astype({"verdict": float}).groupby(own["user_id"].map(_placed_elsewhere(source, venue_id)))
    here = own.agg(reviews=("row", "size"), guests=("user_id", "nunique"), mean=("verdict", "mean"))
    table = overall.join(here.assign(variance=own["verdict"].var()).rename(index=int), on="persona")
    rows = {persona: tuple(found.tolist()) for persona, found in own["row"]}
    table[["reviews", "guests"]] = table[["reviews", "guests"]].fillna(0).astype(int)
    return named(source, table).assign(rows=[rows.get(persona, ()) for persona in table["persona"]])


def _placed_elsewhere(source: Source, venue_id: str) -> dict[str, int]:
    """The persona of each of the venue's regulars, by user id."""
    fitted, visits = load_fitted(source.folder_of("personas")), source.query(_OTHER_VISITS, venue=venue_id)
    visits = visits[visits["venue_id"].isin(fitted.number_of)]
    if visits.empty:
        return {}
    (guests, user_ids), venues = pd.factorize(visits["user_id"]), visits["venue_id"].map(fitted.number_of)
    stars = visits["stars"].astype(float).fillna(LIKED).clip(FEWEST_STARS)
    documents = sparse.csr_array((stars, (guests, venues)), shape=(len(user_ids), len(fitted.venues)))
    return dict(zip(user_ids, (fitted.model.personas.place(documents)[1] + 1).tolist(), strict=True))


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

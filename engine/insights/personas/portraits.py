"""Who the personas are: each one's size, and what sets it apart from the other guests."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.insights.chance import discoveries, p_of_z, p_values, z_of_skewed
from engine.insights.personas.structure import guests_form_groups
from engine.insights.problems.tallies import VAGUE
from engine.insights.restaurants.venues import venue_labels
from engine.insights.scope import ALL, Scope
from engine.insights.topics.shares import share_sql
from engine.personality.traits import BIG_FIVE
from engine.recommenders.personas.typed_names import shown_names
from engine.source import Source
from engine.topics.groups import topic_groups

SHOWN = 3
FEWEST_GUESTS, SMALLEST_LIFT = 3, 1.2
SMALLEST_CUISINE_SHARE = 0.04
SMALLEST_GAP = 0.2  # standard deviations among guests. Among thousands, even a trifle is beyond chance
FEWEST_MEASURED = 20  # guests, for a persona's mean topic share or trait to be near enough to normal

MEMBERS = "(SELECT row, user_id, venue_id, rating, persona FROM kept JOIN guest_personas USING (user_id))"
_LIKED = f"SELECT * FROM {MEMBERS} WHERE coalesce(rating >= 4, true)"
_CUISINES = f"""
    SELECT persona, user_id, nullif(regexp_replace(cuisine, ' restaurant$', ''), 'Restaurant') AS item
    FROM ({_LIKED}) JOIN (SELECT venue_id, cuisine FROM venues) USING (venue_id)
"""
_VENUES = f"SELECT persona, user_id, venue_id AS item FROM ({_LIKED})"
_DISHES = f"""
    SELECT persona, user_id, family::VARCHAR AS item FROM {MEMBERS} JOIN dish_mentions USING (row)
    WHERE sentiment > 0 AND role IN ('dish', 'drink')
"""
_COMPLAINTS = f"""
    SELECT persona, point, label, count(DISTINCT row) AS reviews
    FROM {MEMBERS} JOIN points USING (row) JOIN point_catalogue USING (point) SEMI JOIN themes USING (theme)
    WHERE kind = 'complaint' GROUP BY persona, point, label HAVING reviews >= $fewest
    ORDER BY point IN {tuple(VAGUE)}, reviews DESC, point
"""


class Trait(NamedTuple):
    """Something that a persona does `lift` times as much as all guests do."""

    name: str
    lift: float


class Complaint(NamedTuple):
    point: str
    label: str
    reviews: int


class Card(NamedTuple):
    """`complaints` are the commonest, but for those that say only "bad".

    The other lists hold only what stands out beyond chance.
    """

    persona: int
    name: str
    guests: int
    share: float
    reviews: int
    rating: float
    cuisines: list[Trait]
    venues: list[Trait]
    dishes: list[Trait]
    topics: list[Trait]
    personality: list[str]
    complaints: list[Complaint]


def named(source: Source, table: pd.DataFrame) -> pd.DataFrame:
    """With the `name` of each `persona`."""
    return table.assign(name=table["persona"].map(shown_names(source)).astype("str"))


def sizes(source: Source, scope: Scope = ALL) -> pd.DataFrame:
    """The personas that wrote any of these reviews, largest first: persona, guests, share, reviews, rating, name."""
    table = scope.query(
        source,
        f"""
        SELECT persona, count(DISTINCT user_id) AS guests, guests / sum(guests) OVER () AS share,
            count(*) AS reviews, avg(rating) AS rating
        FROM {MEMBERS} GROUP BY persona ORDER BY guests DESC, persona
        """,
    )
    return named(source, table)


def cards(source: Source) -> list[Card]:
    """Largest first. None unless guests form groups: personas would differ in where they go even by chance."""
    if not guests_form_groups(source):
        return []
    cuisines, venues = _favourites(source, _CUISINES, SMALLEST_CUISINE_SHARE), _favourites(source, _VENUES)
    venues["item"] = venues["item"].map(venue_labels(source))
    nothing = cuisines[:0]
    dishes = _favourites(source, _DISHES) if source.has("dish_mentions") else nothing
    topics = _topics(source) if source.has("review_topics") else nothing
    traits = _personality(source) if source.has("review_personality") else nothing
    complaints = source.query(_COMPLAINTS, fewest=FEWEST_GUESTS) if source.has("points") else nothing

    def of(table: pd.DataFrame, persona: int) -> pd.DataFrame:
        return table[table["persona"] == persona].head(SHOWN)

    def traits_of(table: pd.DataFrame, persona: int) -> list[Trait]:
        return [Trait(row.item, row.lift) for row in of(table, persona).itertuples()]

    return [
        Card(
            **size,
            cuisines=traits_of(cuisines, size["persona"]),
            venues=traits_of(venues, size["persona"]),
            dishes=traits_of(dishes, size["persona"]),
            topics=traits_of(topics, size["persona"]),
            personality=of(traits, size["persona"])["item"].tolist(),
            complaints=[Complaint(c.point, c.label, c.reviews) for c in of(complaints, size["persona"]).itertuples()],
        )
        for size in sizes(source).to_dict("records")
    ]


def _favourites(source: Source, mentions: str, smallest_share: float = 0) -> pd.DataFrame:
    """persona, item and lift, each persona's most characteristic first: common among them, and rarer elsewhere.

    A guest counts once for an item, and a lift must be beyond chance.
    """
    found = source.query(
        f"""
        SELECT * FROM (
            SELECT *, sum(n) OVER (PARTITION BY persona) AS own, sum(n) OVER (PARTITION BY item) AS everyones,
                sum(n) OVER () AS total, n / own / (everyones / total) AS lift
            FROM (SELECT persona, item, count(DISTINCT user_id) AS n FROM ({mentions}) WHERE item NOTNULL GROUP BY ALL)
        ) WHERE everyones >= $fewest ORDER BY persona, n * ln(lift) DESC, item
        """,
        fewest=FEWEST_GUESTS,
    )
    n, own, others = found["n"], found["own"], found["total"] - found["own"]
    p = p_values(own, n / own, others, (found["everyones"] - n) / others)
    # A persona that never names an item has no row, yet was a candidate too.
    candidates = found["persona"].nunique() * found["item"].nunique()
    clear = discoveries(p * candidates / max(len(found), 1))
    clear &= n >= smallest_share * own
    return found.loc[clear & (n >= FEWEST_GUESTS) & (found["lift"] >= SMALLEST_LIFT), ["persona", "item", "lift"]]


def _topics(source: Source) -> pd.DataFrame:
    groups = topic_groups(source)
    found = _departures(source, "review_topics", [f"avg({share_sql(group.topics)})" for group in groups])
    found = found[found["clear"] & (found["z"] > 0)]
    return found.assign(item=[groups[measure].name for measure in found["measure"]])


def _personality(source: Source) -> pd.DataFrame:
    poles = list(BIG_FIVE.values())
    found = _departures(source, "review_personality", [f"sum(words * {trait}) / sum(words)" for trait in BIG_FIVE])
    found = found[found["clear"]]
    ends = zip(found["measure"], found["z"], strict=True)
    return found.assign(item=[poles[measure].high if z > 0 else poles[measure].low for measure, z in ends])


def _departures(source: Source, table: str, measures: list[str]) -> pd.DataFrame:
    """persona, measure (its position), mean, lift, z and clear, of each persona's mean against everyone's.

    Each measure is an aggregate over one guest's reviews: a guest counts once, however much they wrote.
    """
    columns = ", ".join(f'{measure} AS "{position}"' for position, measure in enumerate(measures))
    sums = source.query(
        f"""
        SELECT persona, count(*) AS guests, avg(COLUMNS(* EXCLUDE persona)),
            avg(COLUMNS(* EXCLUDE persona) ** 2) AS 'square \\0', avg(COLUMNS(* EXCLUDE persona) ** 3) AS 'cube \\0'
        FROM (SELECT persona, {columns} FROM {MEMBERS} JOIN {table} USING (row) GROUP BY persona, user_id)
        GROUP BY persona ORDER BY persona
        """
    ).set_index("persona")
    guests = sums.pop("guests")
    means, overall = sums.iloc[:, : len(measures)], sums.mul(guests, axis=0).sum() / guests.sum()
    usual, squares, cubes = overall.to_numpy(float).reshape(3, -1)
    spread, root = np.sqrt((squares - usual**2).clip(1e-12)), np.sqrt(guests.to_numpy(float))[:, None]
    gaps = (means - usual) / spread
    z = z_of_skewed(gaps * root, (cubes - 3 * usual * squares + 2 * usual**3) / spread**3 / root)
    found = pd.DataFrame({"mean": means.stack(), "z": z.stack(), "gap": gaps.stack(), "lift": (means / usual).stack()})
    found = found.rename_axis(["persona", "measure"]).reset_index().astype({"measure": int})
    found["clear"] = discoveries(p_of_z(found["z"]).where(found["persona"].map(guests) >= FEWEST_MEASURED))
    found["clear"] &= found["gap"].abs() >= SMALLEST_GAP
    return found.sort_values("z", key=abs, ascending=False, kind="stable")

"""Who the personas are: each one's size, and what sets it apart from the other guests."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.insights.chance import discoveries, p_of_z, p_values
from engine.insights.personas.structure import guests_form_groups
from engine.insights.restaurants.venues import venue_labels
from engine.insights.scope import ALL, Scope
from engine.insights.topics.shares import share_sql
from engine.personality.traits import BIG_FIVE
from engine.source import Source
from engine.topics.groups import topic_groups

SHOWN = 3
FEWEST_GUESTS, SMALLEST_LIFT = 3, 1.2
SMALLEST_TOPIC_LIFT = 1.05
FEWEST_MEASURED = 20  # guests, for a persona's mean topic share or trait to be near enough to normal

MEMBERS = "(SELECT row, user_id, venue_id, rating, persona FROM kept JOIN guest_personas USING (user_id))"
_LIKED = f"SELECT * FROM {MEMBERS} WHERE coalesce(rating >= 4, true)"
_CUISINES = f"SELECT l.persona, l.user_id, v.cuisine AS item FROM ({_LIKED}) l JOIN venues v USING (venue_id)"
_VENUES = f"SELECT persona, user_id, venue_id AS item FROM ({_LIKED})"
_DISHES = f"""
    SELECT persona, user_id, family::VARCHAR AS item FROM {MEMBERS} JOIN dish_mentions USING (row)
    WHERE sentiment > 0 AND role IN ('dish', 'drink')
"""


class Trait(NamedTuple):
    """Something that a persona does `lift` times as much as all guests do."""

    name: str
    lift: float


class Card(NamedTuple):
    """`topics` and `personality` are None where the analysis has none, and empty where nothing stands out."""

    persona: int
    name: str
    guests: int
    share: float
    reviews: int
    rating: float
    cuisines: list[Trait]
    venues: list[Trait]
    dishes: list[Trait]
    topics: list[Trait] | None
    main_topic: str | None
    personality: list[str] | None


def sizes(source: Source, scope: Scope = ALL) -> pd.DataFrame:
    """The personas that wrote any of these reviews, largest first: persona, name, guests, share, reviews, rating."""
    return scope.query(
        source,
        f"""
        SELECT persona, name, guests, guests / sum(guests) OVER () AS share, reviews, rating
        FROM (SELECT persona, name FROM personas) JOIN (
            SELECT persona, count(DISTINCT user_id) AS guests, count(*) AS reviews, avg(rating) AS rating
            FROM {MEMBERS} GROUP BY ALL
        ) USING (persona) ORDER BY guests DESC, persona
        """,
    )


def cards(source: Source) -> list[Card]:
    """Largest first."""
    cuisines, venues = _favourites(source, _CUISINES), _favourites(source, _VENUES)
    venues["item"] = venues["item"].map(venue_labels(source))
    dishes = _favourites(source, _DISHES) if source.has("dish_mentions") else cuisines[:0]
    topics = _topics(source) if source.has("review_topics") else None
    main_topics = {} if topics is None else dict(topics.sort_values("mean")[["persona", "item"]].to_numpy())
    if topics is not None:
        topics = topics[topics["clear"] & (topics["lift"] >= SMALLEST_TOPIC_LIFT)]
    traits = _personality(source) if source.has("review_personality") else None

    # The personas are made from where guests go, so they would differ in all that follows from it even among no groups.
    shown = SHOWN if guests_form_groups(source) else 0

    def of(table: pd.DataFrame, persona: int) -> list[Trait]:
        own = table[table["persona"] == persona].head(shown)
        return [Trait(*pair) for pair in zip(own["item"], own["lift"], strict=True)]

    return [
        Card(
            **size,
            cuisines=of(cuisines, size["persona"]),
            venues=of(venues, size["persona"]),
            dishes=of(dishes, size["persona"]),
            topics=None if topics is None else of(topics, size["persona"]),
            main_topic=main_topics.get(size["persona"]),
            personality=None if traits is None else [trait.name for trait in of(traits, size["persona"])],
        )
        for size in sizes(source).to_dict("records")
    ]


def one_visit_share(source: Source) -> float:
    """The share of the guests whose persona rests on a single venue."""
    guests = f"SELECT count(DISTINCT venue_id) AS venues FROM {MEMBERS} GROUP BY user_id"
    return float(source.query(f"SELECT avg((venues = 1)::INT) FROM ({guests})").iloc[0, 0])


def _favourites(source: Source, mentions: str) -> pd.DataFrame:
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
    return found.loc[clear & (n >= FEWEST_GUESTS) & (found["lift"] >= SMALLEST_LIFT), ["persona", "item", "lift"]]


def _topics(source: Source) -> pd.DataFrame:
    groups = topic_groups(source)
    found = _departures(source, "review_topics", [f"avg({share_sql(group.topics)})" for group in groups])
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
            avg(COLUMNS(* EXCLUDE persona) ** 2) AS 'square \\0'
        FROM (SELECT persona, {columns} FROM {MEMBERS} JOIN {table} USING (row) GROUP BY persona, user_id)
        GROUP BY persona ORDER BY persona
        """
    ).set_index("persona")
    guests = sums.pop("guests")
    means, overall = sums.iloc[:, : len(measures)], sums.mul(guests, axis=0).sum() / guests.sum()
    usual, squares = overall[: len(measures)], overall[len(measures) :].to_numpy()
    z = (means - usual).mul(np.sqrt(guests), axis=0) / np.sqrt((squares - usual**2).clip(lower=1e-12))
    found = pd.DataFrame({"mean": means.stack(), "z": z.stack(), "lift": (means / usual).stack()})
    found = found.rename_axis(["persona", "measure"]).reset_index().astype({"measure": int})
    found["clear"] = discoveries(p_of_z(found["z"]).where(found["persona"].map(guests) >= FEWEST_MEASURED))
    return found.sort_values("z", key=abs, ascending=False, kind="stable")

"""Whom a restaurant that has yet to open would draw: the guests of those that are described most like it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.columns import CITY, CUISINE, PRICE, VENUE_ID
from engine.insights.chance import LEVEL
from engine.insights.personas.audiences import CLEAR_LIFT
from engine.insights.personas.portraits import MEMBERS, named
from engine.recommenders.personas.lookalikes import DAMPING, Descriptions
from engine.source import Source
from engine.text.lang import language

MOST_ALIKE, DRAWS = 12, 400
LEAST_LIKENESS = 0.12
LEAST_OF_THE_BEST = 0.4  # a venue must be this much as alike as the most alike one
_VENUES = "SELECT venue_id, name, cuisine, tags, price, city FROM venues SEMI JOIN kept USING (venue_id) ORDER BY ALL"
_DISHES = """
    SELECT venue_id, family::VARCHAR AS dish, count(DISTINCT row) AS reviews FROM kept JOIN dish_mentions USING (row)
    WHERE role NOT IN ('condiment', 'course') GROUP BY ALL HAVING reviews > 1 ORDER BY ALL
"""
_AUDIENCES = f"SELECT venue_id, persona, count(*) AS reviews FROM {MEMBERS} GROUP BY ALL ORDER BY ALL"


class Market(NamedTuple):
    """The reviewed `venues`, their words, and their reviews by persona (a column each), all in one order."""

    venues: pd.DataFrame
    descriptions: Descriptions
    reviews: pd.DataFrame
    stop_words: frozenset[str]


@dataclass(frozen=True)
class Plan:
    text: str = ""
    cuisine: str | None = None
    price: int | None = None
    city: str | None = None


class Outlook(NamedTuple):
    """`alike` holds the ids of the venues behind `audience`, the most alike first. Without any, both are empty.

    `audience` has persona, name, share, `usual` share in the plan's place, lift and side; by falling share.
    """

    alike: list[str]
    audience: pd.DataFrame


def market(source: Source) -> Market:
    venues = source.query(_VENUES)
    dishes = pd.DataFrame({VENUE_ID: [], "dish": [], "reviews": []})
    if source.has("dish_mentions"):
        dishes = source.query(_DISHES)
    dishes["venue"] = pd.Index(venues[VENUE_ID]).get_indexer(dishes[VENUE_ID])
    reviews = source.query(_AUDIENCES).pivot(index=VENUE_ID, columns="persona", values="reviews")
    codes = source.query("SELECT language FROM kept WHERE language NOTNULL GROUP BY ALL ORDER BY count(*) DESC LIMIT 1")
    languages = map(language, ["en", *codes["language"]])
    stop_words = frozenset().union(*(each.stop_words | each.vague for each in languages))
    return Market(venues, Descriptions.of(venues, dishes), reviews.reindex(venues[VENUE_ID]).fillna(0), stop_words)


def outlook(source: Source, known: Market, plan: Plan) -> Outlook:
    """Where a restaurant stands decides most of whom it draws, so a plan is compared with others in its place only."""
    venues, reviews = known.venues, known.reviews.to_numpy(float)
    totals = reviews.sum(axis=1)
    nearby = (totals > 0) & (venues[CITY].isin([plan.city]).to_numpy() if plan.city else True)
    weights = _likeness(known, plan, nearby) * totals / (totals + DAMPING)
    alike = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    if not len(alike):
        return Outlook([], pd.DataFrame())
    if not (plan.text.strip() or plan.cuisine or plan.price):  # the place alone, against all places
        nearby = totals > 0
    trust, weights = (totals / (totals + DAMPING))[nearby], weights[nearby] / weights.sum()
    mixes = reviews[nearby] / totals[nearby, None]
    share, usual = weights @ mixes, trust @ mixes / trust.sum()
    # A few restaurants always stand somewhere, so chance is as many others, picked at random.
    at_random = np.random.default_rng(0).permuted(np.tile(weights, (DRAWS, 1)), axis=1) @ mixes
    bar = np.quantile((np.sqrt(at_random) - np.sqrt(usual)).max(axis=1), 1 - LEVEL)
    clear = (np.sqrt(share) - np.sqrt(usual) > bar + 1e-9) & (share >= CLEAR_LIFT * usual)
    table = pd.DataFrame({"persona": known.reviews.columns, "share": share, "usual": usual, "side": clear.astype(int)})
    table = table[usual > 0].assign(lift=lambda kept: kept["share"] / kept["usual"])
    table = named(source, table).sort_values("share", ascending=False, kind="stable", ignore_index=True)
    return Outlook(venues[VENUE_ID].iloc[alike].tolist(), table)


def _likeness(known: Market, plan: Plan, nearby: np.ndarray) -> np.ndarray:
    """(n_venues,), 0 for all but those that fit the plan. Its price is dropped if none of those has it."""
    likeness = nearby.astype(float)
    if plan.cuisine:
        likeness *= known.venues[CUISINE].isin([plan.cuisine]).to_numpy()
    if plan.text.strip():
        by_words = likeness * known.descriptions.likeness_to(plan.text, ignoring=known.stop_words)
        by_words[by_words < max(LEAST_LIKENESS, LEAST_OF_THE_BEST * by_words.max(initial=0))] = 0
        by_words[np.argsort(-by_words, kind="stable")[MOST_ALIKE:]] = 0
        likeness = by_words if by_words.any() or not plan.cuisine else likeness
    at_price = likeness * known.venues[PRICE].round().isin([plan.price] if plan.price else []).to_numpy()
    return at_price if at_price.any() else likeness

"""Whom a restaurant competes with, and on which points they differ."""

import numpy as np
import pandas as pd

from engine.clock import inactive
from engine.insights.chance import p_values, sides
from engine.insights.problems.shares import FEWEST_REVIEWS, FEWEST_TO_COMPARE, counts
from engine.insights.problems.tallies import READ, VAGUE, tally
from engine.insights.scope import Scope
from engine.reader.points import POINTS, PRAISE
from engine.source import Source
from engine.venue_groups import OWN_GROUP, RIVALS, groups, saved_venues

SUGGESTED, MOST_CHOSEN = 4, 8
_THIN = 10  # reviews
_CANDIDATES = 100
_KM_PER_DEGREE = 111.2
# Another cuisine counts as this many doublings of distance; and so on.
_OTHER_CUISINE, _PER_PRICE_LEVEL, _OTHER_CITY, _PER_SHARED_GUESTS, _PER_UNLIKENESS = 3.0, 0.75, 2.0, 0.5, 12.0


def rivals(source: Source, venue_id: str) -> list[str]:
    """The ids of those that the analyst chose or, without any, of the most alike."""
    return chosen_rivals(source, venue_id) or _most_alike(source, venue_id)


def chosen_rivals(source: Source, venue_id: str) -> list[str]:
    saved = saved_venues(source, RIVALS).get(venue_id, [])
    allowed = possible_rivals(source, venue_id).index if saved else pd.Index([])
    return [rival for rival in saved if rival in allowed]


def possible_rivals(source: Source, venue_id: str) -> pd.DataFrame:
    """By `venue_id`: all but the analyst's own restaurants, branches of the same name, and inactive ones."""
    venues = _venues(source)
    never = [venue_id, *inactive(source), *groups(source).get(OWN_GROUP, [])]
    branch = venues["name"].str.casefold() == str(venues["name"].get(venue_id)).casefold()
    return venues[~venues.index.isin(never) & ~branch]


def differences(source: Source, scope: Scope, others: Scope) -> pd.DataFrame:
    """The points that are made more or less often in `scope` than in `others` beyond chance, the widest gap first.

    Columns: `point`, `label`, `reviews` and `share`, the same as `their_reviews` and `their_share`, and whether
    that is `better` for `scope`.
    """
    both = pd.DataFrame({"reviews": counts(source, scope), "their_reviews": counts(source, others)}).fillna(0)
    read, their_read = both.reindex([READ]).fillna(0).iloc[0]
    table = both[both.index.isin(POINTS) & ~both.index.isin(VAGUE) & (both.max(axis=1) >= FEWEST_REVIEWS)].astype(int)
    table = table if min(read, their_read) >= FEWEST_TO_COMPARE else table[:0]
    share, theirs = table["reviews"] / read, table["their_reviews"] / their_read
    side = sides(
        share - theirs, p_values(pd.Series(read, table.index), share, pd.Series(their_read, table.index), theirs)
    )
    table = table.assign(
        label=[POINTS[point].label for point in table.index],
        share=share,
        their_share=theirs,
        better=(side > 0) == np.array([POINTS[point].kind == PRAISE for point in table.index], bool),
        gap=(share - theirs).abs(),
    )
    return table[side != 0].sort_values("gap", ascending=False, kind="stable").rename_axis("point").reset_index()


def _venues(source: Source) -> pd.DataFrame:
    return source.query(
        """
        SELECT venue_id, name, cuisine, price, city, latitude, longitude, reviews
        FROM venues JOIN (SELECT venue_id, count(*) AS reviews FROM kept GROUP BY ALL) USING (venue_id)
        ORDER BY venue_id
        """
    ).set_index("venue_id")


def _most_alike(source: Source, venue_id: str) -> list[str]:
    """In place, cuisine, price, guests and what those write about."""
    others = possible_rivals(source, venue_id)
    own = _venues(source).reindex([venue_id]).iloc[0]
    shared = source.query(
        """
        SELECT venue_id, count(DISTINCT user_id) AS guests FROM kept
        WHERE user_id IN (SELECT user_id FROM kept WHERE venue_id = $venue) GROUP BY ALL
        """,
        venue=venue_id,
    ).set_index("venue_id")["guests"]
    east = (others["longitude"] - own["longitude"]) * np.cos(np.radians(own["latitude"]))
    km = _KM_PER_DEGREE * np.hypot(others["latitude"] - own["latitude"], east)
    remoteness = (
        np.log2(1 + km).fillna(_OTHER_CITY * (1 + others["city"].ne(own["city"])))
        + _OTHER_CUISINE * others["cuisine"].ne(own["cuisine"])
        + _PER_PRICE_LEVEL * (others["price"] - own["price"]).abs().fillna(1)
        - _PER_SHARED_GUESTS * np.log2(1 + shared.reindex(others.index, fill_value=0))
    )
    ranked = others.assign(thin=others["reviews"] < _THIN, remoteness=remoteness)
    order, ascending = ["thin", "remoteness", "reviews"], [True, True, False]
    near = ranked.sort_values(order, ascending=ascending).head(_CANDIDATES)
    if source.has("points") and len(near):
        near["remoteness"] += _PER_UNLIKENESS * _unlikeness(source, venue_id, near.index.tolist())
    return near.sort_values(order, ascending=ascending).index[:SUGGESTED].tolist()


def _unlikeness(source: Source, venue_id: str, others: list[str]) -> pd.Series:
    """From 0 to 1: the Hellinger distance between the themes that guests bring up, in praise or not, here and there."""
    made = tally(
        source,
        Scope((venue_id, *others)),
        """
        SELECT venue_id, if(point = 'view_outdoors', point, theme) AS theme, sum(reviews)::INT AS reviews
        FROM tallies JOIN point_catalogue USING (point) GROUP BY ALL
        """,
    ).pivot_table(index="venue_id", columns="theme", values="reviews")
    made = made.reindex([venue_id, *others]).fillna(0)
    roots = made.div(made.sum(axis=1), axis=0).fillna(0) ** 0.5
    return (1 - roots.loc[others] @ roots.loc[venue_id]).clip(lower=0) ** 0.5

"""Do guests give more stars where the other fans are like them?"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.columns import RATING, USER_ID, VENUE_ID
from engine.ingest.values.strings import is_in
from engine.personality.pooling import Z_95
from engine.personality.profiles import MIN_FANS
from engine.personality.traits import TRAITS

MIN_VISITS = 200
MIN_VENUES = 10

_STEPS = 5
_SWEEPS = 20


class Congruence(NamedTuple):
    """Both are empty when the file has too few visits to judge."""

    effect: pd.DataFrame  # one row: visits, guests, and `stars` per standard deviation of match, from `low` to `high`
    steps: pd.DataFrame  # by fifth of match: step, visits, and `stars` above the expected, from `low` to `high`


def congruence(reviews: pd.DataFrame, fans: pd.DataFrame, *, min_words: int) -> Congruence:
    """Regress stars on the match, with a fixed effect for each guest and each venue."""
    visits = _matched_visits(reviews, fans, min_words)
    if len(visits) < MIN_VISITS or visits[VENUE_ID].nunique() < MIN_VENUES:
        return _nothing()
    clusters = [pd.factorize(visits[key])[0] for key in (USER_ID, VENUE_ID)]
    match, stars = (_within(visits[name].to_numpy(float), clusters) for name in ("match", RATING))
    if min(match.std(), stars.std()) < 1e-6:
        return _nothing()
    match /= visits["match"].std()
    slope = match @ stars / (match @ match)
    influence = match * (stars - slope * match) / (match @ match)
    by_guest, by_venue = ((np.bincount(cluster, influence) ** 2).sum() for cluster in clusters)
    margin = Z_95 * np.sqrt(max(by_guest + by_venue - influence @ influence, by_guest, by_venue))
    effect = {"visits": len(visits), "guests": visits[USER_ID].nunique(), "stars": slope}

    step = match.argsort().argsort() * _STEPS // len(match)
    steps = pd.Series(stars).groupby(step).agg(visits="size", stars="mean", error="sem").reset_index(names="step")
    margins = Z_95 * steps.pop("error")
    return Congruence(
        pd.DataFrame([effect | {"low": slope - margin, "high": slope + margin}]),
        steps.assign(low=steps["stars"] - margins, high=steps["stars"] + margins),
    )


def _nothing() -> Congruence:
    figures = ["stars", "low", "high"]
    return Congruence(*(pd.DataFrame(columns=["visits", own, *figures], dtype=float) for own in ("guests", "step")))


def _matched_visits(reviews: pd.DataFrame, fans: pd.DataFrame, min_words: int) -> pd.DataFrame:
    """A row per guest and venue, with its `match`: the cosine of two profiles that know nothing of this visit.

    The guest's is from their reviews of other venues; the venue's is from its other fans.
    """
    traits, keys = list(TRAITS), [USER_ID, VENUE_ID]
    signed = reviews[reviews.groupby(USER_ID, sort=False)["words"].transform("sum") >= min_words]
    visits = _weighted(signed, "words").groupby(keys).sum()
    guest = visits.groupby(USER_ID).transform("sum") - visits
    guest = guest[guest["words"] >= min_words]

    fan_sums = _weighted(fans, "weight").assign(fans=1)
    own = fan_sums[is_in(fan_sums[USER_ID], signed[USER_ID])].set_index(keys).reindex(guest.index, fill_value=0)
    all_fans = fan_sums.drop(columns=USER_ID).groupby(VENUE_ID).sum()
    venue = all_fans.reindex(guest.index.get_level_values(VENUE_ID), fill_value=0).set_axis(guest.index) - own
    ratings = signed.groupby(keys)[RATING].mean().reindex(guest.index)
    usable = (venue["fans"] >= MIN_FANS) & (venue["weight"] > 0) & ratings.notna()

    guest_leaning = _leaning(guest.loc[usable, traits].to_numpy(float), guest.loc[usable, "words"].to_numpy(float))
    venue_leaning = _leaning(venue.loc[usable, traits].to_numpy(float), venue.loc[usable, "weight"].to_numpy(float))
    return ratings[usable].to_frame().assign(match=(guest_leaning * venue_leaning).sum(axis=1)).reset_index()


def _weighted(rows: pd.DataFrame, weight: str) -> pd.DataFrame:
    """The traits times their weight, ready to be summed."""
    return rows[[USER_ID, VENUE_ID, weight]].join(rows[list(TRAITS)].astype(float).mul(rows[weight], axis=0))


def _leaning(sums: NDArray[np.float64], weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """Unit vectors from the average profile to each one, with every trait on the same scale."""
    if not len(sums):
        return sums
    means = sums / weights[:, None]
    standard = (means - means.mean(axis=0)) / np.maximum(means.std(axis=0), 1e-9)
    return standard / np.maximum(np.linalg.norm(standard, axis=1, keepdims=True), 1e-9)


def _within(values: NDArray[np.float64], clusters: list[NDArray[np.int64]]) -> NDArray[np.float64]:
    """`values` less the fixed effects of all the clusterings, by alternating projections."""
    for cluster in clusters * _SWEEPS:
        values = values - (np.bincount(cluster, values) / np.bincount(cluster))[cluster]
    return values

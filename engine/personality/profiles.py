"""Profiles of reviewers and of venues, from the scores of their reviews."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.columns import DATE, HELPFUL, RATING, USER_ID, VENUE_ID
from engine.personality.calibration import probability
from engine.personality.pooling import Grouped, averaging
from engine.personality.settings import PersonalitySettings
from engine.personality.traits import BRAND_MIX, POLES, TRAITS

FAN_STARS = 4  # a fan rated the venue above this
MIN_FANS = 3


class Profiles(NamedTuple):
    """`table` has, for each trait, a score from 0 to 1 and its 95% interval; null where the text is too little."""

    table: pd.DataFrame
    reliability: pd.DataFrame  # trait, groups, reliability, low, high


def reviewer_profiles(reviews: pd.DataFrame, *, min_words: int, seed: int) -> Profiles:
    """`reviews` has `user_id`, `words` and the traits' log-odds. 0.5 is the average reviewer."""
    signed = reviews[reviews[USER_ID].notna()]
    group, ids = pd.factorize(signed[USER_ID])
    words = signed["words"].to_numpy(float)
    table = _sizes(group, words, "reviews").assign(**{USER_ID: pd.array(ids, "str")}).set_index(USER_ID)
    grouped = Grouped(signed[list(TRAITS)].to_numpy(float), words, words, group)
    return _profiles(table, grouped, TRAITS, (table["words"] >= min_words).to_numpy(), seed)


def venue_profiles(fans: pd.DataFrame, *, min_words: int, seed: int) -> Profiles:
    """The weighted mean of each venue's fans, brand traits included. 0.5 is the average fan of any venue."""
    group, venues = pd.factorize(fans[VENUE_ID])
    words = fans["words"].to_numpy(float)
    table = _sizes(group, words, "fans").assign(**{VENUE_ID: pd.array(venues, "str")}).set_index(VENUE_ID)
    enough = ((table["words"] >= min_words) & (table["fans"] >= MIN_FANS)).to_numpy()
    grouped = Grouped(with_brand_traits(fans[list(TRAITS)].to_numpy(float)), words, fans["weight"].to_numpy(), group)
    return _profiles(table, grouped, tuple(POLES), enough, seed)


def find_fans(reviews: pd.DataFrame, settings: PersonalitySettings, *, min_words: int) -> pd.DataFrame:
    """A row per venue and fan: `venue_id`, `user_id`, `weight`, and the `words` and log-odds of all the fan's reviews.

    A fan counts more the more they wrote, but never twice as much as one who wrote `min_words`. Without reviewer ids
    the weight is the words, which scores the fans' reviews as one text. Without ratings, every reviewer is a fan.
    """
    author, signed = authors_of(reviews)
    words = reviews["words"].to_numpy(float)
    author_scores = averaging(author, author.max(initial=-1) + 1, words) @ reviews[list(TRAITS)].to_numpy(float)

    liked = reviews[[VENUE_ID, USER_ID, RATING, DATE, HELPFUL]].assign(author=author)
    if liked[RATING].notna().any():
        liked = liked[liked[RATING] > FAN_STARS]
    liked = liked.assign(weight=_emphasis(liked, settings)).sort_values("weight", ascending=False, kind="stable")
    fans = liked.drop_duplicates([VENUE_ID, "author"]).reset_index(drop=True)
    fans["words"] = np.bincount(author, words)[fans["author"]]
    fans["weight"] *= fans["words"] / (fans["words"] + min_words) if signed else fans["words"]
    scores = pd.DataFrame(author_scores[fans["author"]], columns=list(TRAITS))
    return fans[[VENUE_ID, USER_ID, "weight", "words"]].join(scores)


def authors_of(reviews: pd.DataFrame) -> tuple[NDArray[np.int64], bool]:
    """A number for each review's author, one of its own if it has no id; and whether any has an id."""
    author, ids = pd.factorize(reviews[USER_ID])
    author[author < 0] = len(ids) + np.arange((author < 0).sum())
    return author, len(ids) > 0


def with_brand_traits(log_odds: NDArray[np.floating]) -> NDArray[np.float64]:
    """(n, 9) becomes (n, 12), in the order of `POLES`."""
    mix = np.array([[shares.get(trait, 0) for shares in BRAND_MIX.values()] for trait in TRAITS])
    return np.hstack([log_odds, log_odds @ mix])


def _emphasis(liked: pd.DataFrame, settings: PersonalitySettings) -> NDArray[np.float64]:
    """Each review's weight for its age and its helpful votes. An undated review counts as one of middling age."""
    weights = np.ones(len(liked))
    if settings.half_life_days:
        days = (liked.groupby(VENUE_ID)[DATE].transform("max") - liked[DATE]).dt.days
        days = days.fillna(days.groupby(liked[VENUE_ID]).transform("median")).fillna(0)
        weights *= 0.5 ** np.minimum(days.to_numpy(float) / settings.half_life_days, 30)
    if settings.weigh_helpful:
        weights *= 1 + np.log1p(liked[HELPFUL].fillna(0).clip(lower=0).to_numpy(float))
    return weights


def _sizes(group: NDArray[np.int64], words: NDArray[np.floating], members: str) -> pd.DataFrame:
    return pd.DataFrame({members: np.bincount(group), "words": np.bincount(group, words)}, dtype=np.int32)


def _profiles(
    table: pd.DataFrame, grouped: Grouped, traits: Sequence[str], enough: NDArray[np.bool_], seed: int
) -> Profiles:
    names = [trait + suffix for trait in traits for suffix in ("", "_low", "_high")]
    values = np.full((len(names), len(table)), np.nan, np.float32)
    if len(table) > 1:  # a profile is a distance from the others
        estimates, margins = grouped.shrunk(enough)
        for place, side in enumerate((0, -1, 1)):
            values[place::3, enough] = probability(estimates + side * margins).T
    columns = pd.DataFrame(values.T, table.index, names, copy=False)
    reliability = grouped.split_half(enough, seed=seed)
    reliability.insert(0, "trait", traits)
    return Profiles(pd.concat([table, columns], axis=1).reset_index(), reliability)

"""Whom a venue is likely to draw: the guests of the reviewed venues that are described most like it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from engine.columns import CUISINE, LATITUDE, LONGITUDE, NAME, PRICE, TAGS
from engine.processes import IMPORTING
from engine.recommenders.lists import blocks
from engine.recommenders.places import points
from engine.recommenders.tags import tag_matrix, unit_rows
from engine.text.lang import without_accents
from engine.text.tokens import tokenize

MOST_KNOWN = 2_000
"""The busiest venues, from which the others' audiences are forecast."""
NEIGHBOURS = 10
"""Nearness halves over the usual distance to this many other venues."""
UNLIKE = 0.02
"""What a venue that shares no word counts for, beside 1 for one that is described the same."""
OTHER_PRICE = 0.5
DAMPING = 10
"""With this many reviews, a venue's mix of guests counts half."""


@dataclass(frozen=True)
class Descriptions:
    """The TF-IDF of the words in venues' names, cuisines, tags and dishes. `rows` (n_venues, n_words) have length 1.

    `kinds` are the words of cuisines, tags and dishes. Those of a name such as "The Nice Place" tell nothing.
    """

    words: pd.Index
    kinds: pd.Index
    rarity: np.ndarray
    rows: sparse.csr_array

    @classmethod
    def of(cls, venues: pd.DataFrame, dishes: pd.DataFrame) -> Self:
        """`dishes` has `venue` (a position in `venues`), `dish` and the `reviews` that name it there."""
        written = venues.reindex(columns=[NAME, CUISINE, TAGS]).astype("str").fillna("")
        dish_numbers, names = pd.factorize(dishes["dish"])
        tagged, of_dishes = _words(written[CUISINE] + " " + written[TAGS]), _words(pd.Series(names))
        listed, kinds = pd.concat([_words(written[NAME]), tagged]), pd.Index(pd.concat([tagged, of_dishes]).unique())
        words = pd.Index(pd.concat([listed, of_dishes]).unique())
        places = dishes["venue"].to_numpy(int), dish_numbers
        menus = sparse.csr_array((dishes["reviews"].to_numpy(float), places), shape=(len(venues), len(names)))
        parts = tag_matrix(listed, words, len(venues)), menus @ tag_matrix(of_dishes, words, len(names))
        rarity = np.log((1 + len(venues)) / (0.5 + (parts[0] + parts[1]).sign().sum(axis=0)))
        # Each part has length 1, so that a long menu does not drown the cuisine.
        first, second = (unit_rows(sparse.csr_array(part * rarity)) for part in parts)
        return cls(words, kinds, rarity, unit_rows(first + second))

    def likeness_to(self, text: str, *, ignoring: Collection[str] = ()) -> np.ndarray:
        """(n_venues,) cosines. Only the words of `kinds` count, less those in `ignoring`."""
        words = _words(pd.Series([text]))
        words = words[words.isin(self.kinds) & ~words.isin(_words(pd.Series(list(ignoring))))]
        asked = unit_rows(sparse.csr_array(tag_matrix(words, self.words, 1) * self.rarity))
        return self.rows @ asked.toarray()[0]


def expected_mixes(venues: pd.DataFrame, dishes: pd.DataFrame, counts: np.ndarray) -> np.ndarray:
    """(n_venues, n_personas): each venue's mix of guests, forecast from the other venues' `counts` of the same shape.

    A venue counts for more the more alike, the nearer and the closer in price it is. A fact that either of the two
    lacks makes no difference.
    """
    reviews = counts.sum(axis=1)
    known = np.argsort(-reviews, kind="stable")[: min(MOST_KNOWN, np.count_nonzero(reviews))]
    trusted, overall = counts[known] / (reviews[known, None] + DAMPING), counts.sum(axis=0) / reviews.sum() + 1e-9
    rows, facts = Descriptions.of(venues, dishes).rows, venues.reindex(columns=[LATITUDE, LONGITUDE, PRICE])
    latitudes, longitudes, prices = facts.astype(float).to_numpy().T
    positions, mixes = points(latitudes, longitudes), np.empty(counts.shape)
    reach = _usual_gap(positions[known])
    for block in blocks(len(venues), len(known)):
        weights = UNLIKE + (rows[block] @ rows[known].T).toarray() ** 2
        weights *= np.where(abs(prices[block, None] - prices[known]) > 0, OTHER_PRICE, 1)
        weights *= _nearness(positions[block], positions[known], reach)
        weights[np.arange(len(venues))[block, None] == known] = 0
        found = weights @ trusted + 1e-9 * overall
        mixes[block] = 0.95 * found / found.sum(axis=1, keepdims=True) + 0.05 * overall  # no persona is ruled out
    return mixes


def _words(texts: pd.Series) -> pd.Series:
    """By the position of their text, without accents or a last s: a menu's "pho" and "tacos" meet "phở" and "taco"."""
    tokens = tokenize(texts.astype("str").str.replace("|", " ").tolist())
    plain = [without_accents(word).removesuffix("s") if word.isalpha() else "" for word in tokens.vocabulary]
    words = pd.Series(plain, dtype="str").iloc[tokens.ids].set_axis(tokens.text_index)
    return words[words.str.len() > 1]


def _usual_gap(positions: np.ndarray) -> float:
    """In km. NaN if too few venues have a position."""
    with IMPORTING:
        from scipy.spatial import KDTree

    places = np.unique(positions[np.isfinite(positions).all(axis=1)], axis=0)
    return np.median(KDTree(places).query(places, [NEIGHBOURS + 1])[0]) if len(places) > NEIGHBOURS else np.nan


def _nearness(these: np.ndarray, those: np.ndarray, reach: float) -> np.ndarray:
    """(len(these), len(those)). An unknown distance counts as the row's average one."""
    with IMPORTING:
        from scipy.spatial.distance import cdist

    nearness = 1 / (1 + cdist(these, those, "sqeuclidean") / reach**2)
    known = np.isfinite(nearness)
    usual = (np.nansum(nearness, axis=1) + 1e-9) / (known.sum(axis=1) + 1e-9)
    return np.where(known, nearness, usual[:, None])

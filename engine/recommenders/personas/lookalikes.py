"""Whom a venue is likely to draw, from its facts and words alone, as learned from the venues that have reviews."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.columns import CUISINE, LATITUDE, LONGITUDE, NAME, TAGS, TEXT
from engine.recommenders.places import km_between, points
from engine.recommenders.stored import Stored
from engine.recommenders.tags import listed_tags, tag_matrix, unit_rows
from engine.text.tokens import tokenize

MOST_TERMS, LANDMARKS = 400, 60
PENALTY = 1.5
DAMPING = 10
"""A venue's mix starts as this many reviews by average guests, and with this many of its own it counts half."""
_ACCENTS = "[\u0300-\u036f]"


@dataclass(frozen=True)
class Lookalikes(Stored):
    """A ridge regression of log(a persona's share at a venue / its `overall` share).

    A venue is described by any of name, cuisine, tags, price, latitude, longitude and text. Its features are the
    `terms` that it has, and its nearness to `landmarks` (n, 3).
    """

    terms: np.ndarray
    landmarks: np.ndarray
    centres: np.ndarray
    slopes: np.ndarray
    overall: np.ndarray

    @classmethod
    def fit(cls, venues: pd.DataFrame, counts: np.ndarray, *, seed: int) -> Self:
        """`counts` (n_venues, n_personas) is each venue's reviews by persona."""
        reviews = counts.sum(axis=1)
        venues, counts, reviews = venues[reviews > 0], counts[reviews > 0], reviews[reviews > 0]
        usage = pd.concat([listed_tags(venues), _words(venues)]).rename("term").reset_index().drop_duplicates()
        usage = usage["term"].value_counts().sort_index()
        terms = usage[usage > 1].nlargest(MOST_TERMS).index.to_numpy(str)
        places = np.unique(pd.DataFrame(_positions(venues)).dropna(), axis=0)
        landmarks = np.random.default_rng(seed).permutation(places)[: min(LANDMARKS, len(places) // 3)]

        trust, overall = reviews / (reviews + DAMPING), counts.sum(axis=0) / reviews.sum()
        lifts = (counts / overall + DAMPING) / (reviews[:, None] + DAMPING)
        features = _features(venues, terms, landmarks)
        centres = trust @ features / trust.sum()
        weighted = (features - centres).T * trust
        gram = weighted @ (features - centres) + PENALTY * np.eye(len(centres))
        return cls(terms, landmarks, centres, np.linalg.solve(gram, weighted @ np.log(lifts)), overall)

    def shares(self, venues: pd.DataFrame) -> np.ndarray:
        """(len(venues), n_personas), each row adding up to 1."""
        shares = self.overall * np.exp((_features(venues, self.terms, self.landmarks) - self.centres) @ self.slopes)
        return shares / shares.sum(axis=1, keepdims=True)


def _features(venues: pd.DataFrame, terms: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """Tags, words and nearness each have length 1, so a long menu does not drown the cuisine."""
    tags, words = (tag_matrix(found, pd.Index(terms), len(venues)) for found in (listed_tags(venues), _words(venues)))
    return np.hstack([(unit_rows(tags) + unit_rows(words)).toarray(), _nearness(_positions(venues), landmarks)])


def _words(venues: pd.DataFrame) -> pd.Series:
    """The words of everything written, by venue, so that a menu's "pho" meets the "phở" in others' reviews."""
    written = venues.reindex(columns=[NAME, CUISINE, TAGS, TEXT]).astype("str").fillna("")
    tokens = tokenize(written[NAME].str.cat(written[[CUISINE, TAGS, TEXT]], sep=" ").str.replace("|", " ").tolist())
    unaccented = pd.Series(tokens.vocabulary, dtype="str").str.normalize("NFKD").str.replace(_ACCENTS, "", regex=True)
    words = unaccented.iloc[tokens.ids].set_axis(tokens.text_index)
    return words[words.str.isalpha() & (words.str.len() > 1)]


def _positions(venues: pd.DataFrame) -> np.ndarray:
    return points(*venues.reindex(columns=[LATITUDE, LONGITUDE]).astype(float).to_numpy().T)


def _nearness(positions: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """(n_venues, n_landmarks), fading over the usual gap between landmarks. A venue without a position is near none."""
    if len(landmarks) < 2:
        return np.zeros((len(positions), 0))
    reach = 1.5 * np.median(np.sort(km_between(landmarks[:, None], landmarks), axis=1)[:, 1])
    nearness = np.nan_to_num(np.exp(-km_between(positions[:, None], landmarks) / reach))
    return nearness / np.maximum(np.linalg.norm(nearness, axis=1, keepdims=True), 1e-3)

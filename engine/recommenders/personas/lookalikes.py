"""Whom a venue is likely to draw, from its facts and words alone, as learned from the venues that have reviews."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.columns import CUISINE, LATITUDE, LONGITUDE, NAME, TAGS, TEXT
from engine.recommenders.stored import Stored
from engine.recommenders.tags import listed_tags, tag_matrix, unit_rows
from engine.text.tokens import tokenize

MOST_TERMS, LANDMARKS = 400, 60
PENALTY = 0.5
HALF_TRUSTED = 10
"""A venue with this many reviews counts half in the regression."""
FLOOR = 0.05
"""Of a persona's overall share: no forecast goes below it."""


@dataclass(frozen=True)
class Lookalikes(Stored):
    """A ridge regression of a venue's persona shares on its `terms` and its nearness to `landmarks` (n, 2).

    Venues are described by a frame with any of name, cuisine, tags, price, latitude, longitude and text.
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
        tags = _terms(venues)
        usage = tags.reset_index().drop_duplicates().iloc[:, 1].value_counts().sort_index()
        terms = usage[usage > 1].nlargest(MOST_TERMS).index.to_numpy(str)
        places = np.unique(_positions(venues)[np.isfinite(_positions(venues)).all(axis=1)], axis=0)
        landmarks = np.random.default_rng(seed).permutation(places)[: min(LANDMARKS, len(places) // 3)]

        trust, overall = reviews / (reviews + HALF_TRUSTED), counts.sum(axis=0) / reviews.sum()
        features = _features(venues, tags, terms, landmarks)
        centres = trust @ features / trust.sum()
        features -= centres
        weighted = features.T * trust
        gram = weighted @ features + PENALTY * np.eye(len(centres))
        slopes = np.linalg.solve(gram, weighted @ (counts / reviews[:, None] - overall))
        return cls(terms, landmarks, centres, slopes, overall)

    def shares(self, venues: pd.DataFrame) -> np.ndarray:
        """(len(venues), n_personas), each row adding up to 1."""
        features = _features(venues, _terms(venues), self.terms, self.landmarks)
        shares = np.maximum(self.overall + (features - self.centres) @ self.slopes, FLOOR * self.overall)
        return shares / shares.sum(axis=1, keepdims=True)


def _terms(venues: pd.DataFrame) -> pd.Series:
    """Listed tags, and the words of everything written, so that a menu's "pho" meets the dish in others' reviews."""
    written = venues.reindex(columns=[NAME, CUISINE, TAGS, TEXT]).astype("str").fillna("")
    tokens = tokenize(written[NAME].str.cat(written[[CUISINE, TAGS, TEXT]], sep=" ").str.replace("|", " ").tolist())
    words = pd.Series(np.array(tokens.vocabulary, object)[tokens.ids], tokens.text_index, "str")
    return pd.concat([listed_tags(venues), words[words.str.isalpha() & (words.str.len() > 1)]])


def _positions(venues: pd.DataFrame) -> np.ndarray:

    return venues.reindex(columns=[LATITUDE, LONGITUDE]).astype(float).to_numpy()


def _features(venues: pd.DataFrame, tags: pd.Series, terms: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    words = unit_rows(tag_matrix(tags, pd.Index(terms), len(venues))).toarray()
    if len(landmarks) < 2:
        return words
    squeeze = np.array([1, np.cos(np.radians(landmarks[:, 0].mean()))])

    def distances(positions: np.ndarray) -> np.ndarray:
        return np.linalg.norm((positions[:, None] - landmarks) * squeeze, axis=2)

    reach = 1.5 * np.median(np.sort(distances(landmarks), axis=1)[:, 1])
    nearness = np.nan_to_num(np.exp(-distances(_positions(venues)) / reach))
    return np.hstack([words, 2 * nearness / np.maximum(np.linalg.norm(nearness, axis=1, keepdims=True), 1e-3)])

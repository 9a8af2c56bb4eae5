"""What kind of place each venue is, on the few axes along which a guest's venues resemble each other."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from engine.columns import CUISINE, NAME, TAGS
from engine.processes import IMPORTING
from engine.recommenders.features.averages import Side
from engine.recommenders.models.from_history import linking, pattern
from engine.recommenders.stored import Stored
from engine.recommenders.tags import tag_matrix, unit_rows
from engine.recommenders.visits import Visits

WORD_AXES, DISH_AXES, TALK_DAMPING = 32, 24, 6.0
RIDGE, NOISE_SHARE = 0.25, 0.3
HISTORY_DAMPING = 3
TALK = {"topic": "topics", "point": "points"}


@dataclass(frozen=True)
class Kinds(Stored):
    """`axes` (n_venues, k) describe each venue, and `about` (k,) names the feature that each column counts towards.

    Those about its "kind" come from a canonical correlation of pairs of venues that share a guest, on their names,
    facts, dishes, topics and points. Guests keep to an area, so a venue is first set against its neighbours.
    """

    about: np.ndarray
    axes: np.ndarray

    @classmethod
    def fit(cls, visits: Visits, facts: np.ndarray, next_door: sparse.csr_array) -> Self:
        """`facts` (n_venues, n) are numbers such as the price level; `next_door` averages each venue's neighbours."""
        talk, visited = dict(_talk(visits)), visits.visited()
        described = np.hstack([_words(visits), _dishes(visits), facts / (facts.std(axis=0) + 1e-6), *talk.values()])
        guests = visited.sum(axis=0)
        described -= guests @ described / guests.sum()
        parts = {"kind": _shared_axes(described - next_door @ described, visited), **talk}
        about = np.array([name for name, part in parts.items() for _ in part.T])
        return cls(about, np.hstack(list(parts.values())).astype(np.float32))

    def features(self, histories: sparse.csr_array, candidates: np.ndarray) -> dict[str, np.ndarray]:
        """Each is (n_guests, n_candidates)."""
        usual = pattern(histories) @ self.axes / (np.diff(histories.indptr)[:, None] + np.float32(HISTORY_DAMPING))
        features = {}
        for name in np.unique(self.about):
            columns = self.about == name
            features[f"alike_{name}"] = np.take_along_axis(usual[:, columns] @ self.axes[:, columns].T, candidates, 1)
        return features | {"niche": (self.axes[:, self.about == "kind"] ** 2).sum(axis=1)[candidates]}


def _shared_axes(described: np.ndarray, visited: sparse.csr_array) -> np.ndarray:
    """(n_venues, k), each axis scaled by the root of its correlation, less the part of that which is noise."""
    guests = visited.sum(axis=0)
    spread = (described.T * guests) @ described / guests.sum()
    spread += (RIDGE * spread.diagonal().mean() + 1e-6) * np.eye(len(spread))
    white = linalg.solve_triangular(linalg.cholesky(spread, lower=True), described.T, lower=True).T.astype(np.float32)
    histories = linking(visited)
    counts = np.diff(histories.indptr)
    weights, sums = (counts**-0.75).astype(np.float32), histories @ white
    pairs = (sums.T * weights) @ sums - (white.T * (weights @ histories)) @ white
    correlations, directions = linalg.eigh(pairs / max(weights @ (counts * (counts - 1)), 1))
    # No two venues of a guest are truly opposites, so the most negative correlation shows what chance can do.
    return white @ directions * np.sqrt(np.maximum(correlations + NOISE_SHARE * min(correlations[0], 0), 0))


def _talk(visits: Visits) -> Iterator[tuple[str, np.ndarray]]:
    """How much more than others each venue's reviews raise each topic, and each point."""
    venues = Side("venue", visits.venues, visits.n_venues, TALK_DAMPING)
    for kind in sorted(TALK.keys() & visits.signals.keys()):
        yield TALK[kind], _unit_spread(venues.leanings(kind, visits.signals[kind])[:-1])


def _words(visits: Visits) -> np.ndarray:
    facts = visits.venue_facts.reindex(columns=[NAME, CUISINE, TAGS]).reset_index(drop=True).astype("str").fillna("")
    words = (facts[NAME] + " " + facts[CUISINE] + " " + facts[TAGS]).str.casefold().str.findall(r"\w\w+").explode()
    counts = words.value_counts()
    marks = tag_matrix(words.dropna(), pd.Index(counts.index[counts > 1]), visits.n_venues)
    return _main_axes(sparse.csr_array(marks * (1 + np.log(visits.n_venues / marks.sum(axis=0)))), WORD_AXES)


def _dishes(visits: Visits) -> np.ndarray:
    if visits.tastes is None:
        return np.zeros((visits.n_venues, 0))
    totals = Side("venue", visits.venues, visits.n_venues, 0).totals(visits.tastes.weights)
    return _main_axes(sparse.csr_array(totals)[:-1], DISH_AXES)


def _main_axes(rows: sparse.csr_array, count: int) -> np.ndarray:
    with IMPORTING:
        from sklearn.utils.extmath import randomized_svd

    if not rows.nnz:
        return np.zeros((rows.shape[0], 0))
    left, sizes, _ = randomized_svd(unit_rows(rows), min(count, *rows.shape), n_iter=2, random_state=0)
    return _unit_spread(left * sizes)


def _unit_spread(values: np.ndarray) -> np.ndarray:
    return values / (values.std() + 1e-6)

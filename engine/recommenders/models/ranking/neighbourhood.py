"""How near a candidate is to the venues that a guest goes to."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from engine.processes import IMPORTING
from engine.recommenders.places import km_between, venue_points
from engine.recommenders.stored import Stored
from engine.recommenders.visits import Visits, damped_means

SCALES_KM = {"street": 0.3, "district": 1.5, "town": 5.0}
NEAREST = 200
REACH_WINDOW, REACH_DAMPING = 8, 40.0
UNPLACED_KM = 10.0
"""The distance assumed where a venue has no position."""


@dataclass(frozen=True)
class Neighbourhood(Stored):
    """A gravity model: after a venue, a guest goes to another in proportion to its `pull` times exp(-km / scale).

    `rivals` (n_venues, n_scales) sums that over each venue's nearest. `next_door` (n_venues, n_venues) holds their
    shares at the middle scale.
    """

    places: np.ndarray
    pull: np.ndarray
    rivals: np.ndarray
    next_door: sparse.csr_array

    @classmethod
    def fit(cls, visits: Visits) -> Self:
        with IMPORTING:
            from scipy.spatial import KDTree

        places, n_venues = venue_points(visits.venue_facts)[:-1], visits.n_venues
        pull = np.bincount(visits.venues, minlength=n_venues).astype(np.float32) + 1
        placed = np.flatnonzero(np.isfinite(places).all(axis=1))
        rivals, next_door = np.ones((n_venues, len(SCALES_KM)), np.float32), sparse.csr_array((n_venues, n_venues))
        if len(placed) > 1:
            km, found = KDTree(places[placed]).query(places[placed], k=min(NEAREST, len(placed)))
            others = placed[found]
            weights = [np.exp(-km / scale) * pull[others] * (others != placed[:, None]) for scale in SCALES_KM.values()]
            rivals[placed] += np.column_stack([each.sum(axis=1) for each in weights])
            shares = (weights[1] / rivals[placed, 1:2]).ravel()
            next_door = sparse.csr_array((shares, (placed.repeat(km.shape[1]), others.ravel())), next_door.shape)
        centred = places - places[placed].mean(axis=0) if len(placed) else places
        return cls(centred.astype(np.float32), pull, rivals, next_door.astype(np.float32))

    def reach(self, visits: Visits) -> dict[str, np.ndarray]:
        """(n_venues,) each: from how far a venue's guests come, and how much further than its neighbours' guests."""
        these, those = visits.adjacent(REACH_WINDOW)
        km = np.log1p(np.nan_to_num(km_between(self.places[these], self.places[those]), nan=UNPLACED_KM))
        reach = damped_means(these, km - km.sum() / max(len(km), 1), visits.n_venues, REACH_DAMPING)[:-1]
        return {"reach": reach, "draw": reach - self.next_door @ reach}

    def features(self, histories: sparse.csr_array, candidates: np.ndarray) -> dict[str, np.ndarray]:
        """Each is (n_guests, n_candidates). Every guest has at least one visit."""
        starts, counts = histories.indptr[:-1], np.diff(histories.indptr)
        been = histories.indices
        km = km_between(self.places[candidates].repeat(counts, axis=0), self.places[been, None])
        km = np.nan_to_num(km, copy=False, nan=UNPLACED_KM)

        def mean(values: np.ndarray) -> np.ndarray:
            return np.add.reduceat(values, starts) / counts[:, None].astype(np.float32)

        features = {"km_nearest": np.log(np.minimum.reduceat(km, starts) + 0.3), "km_usual": mean(np.log1p(km))}
        for (name, scale), rivals in zip(SCALES_KM.items(), self.rivals.T, strict=True):
            closeness = np.exp(-km / scale)
            features[f"near_{name}"] = np.log(mean(closeness) + 3e-3)
            features[f"pull_{name}"] = np.log(mean(closeness / rivals[been, None]) * self.pull[candidates] + 1e-4)
        return features

"""Whether a candidate is the kind of venue that a guest goes to, and likes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from engine.columns import PRICE
from engine.reader.points import POINTS
from engine.recommenders.features.averages import Side
from engine.recommenders.features.history import venue_families
from engine.recommenders.models.from_history import pattern
from engine.recommenders.stored import Stored
from engine.recommenders.visits import LIKED, Visits, damped_means

FAMILIES = ("chain", "cuisine", "price")
COMMON_LABELS = 150
"""Of each family: the most visited chains, say, between which pairings are counted."""
PAIRING_DAMPING, SAID_DAMPING = 3.0, 4.0
PRAISE = [key for key, point in POINTS.items() if point.kind == "praise"]


@dataclass(frozen=True)
class Habits(Stored):
    """`traits` has a row per venue: popularity, stars, share who liked it, size of chain, price, and the like.

    `families` (n_venues, 3) numbers each venue's chain, cuisine and price from the most visited, -1 without one.
    `pairings` (3, COMMON_LABELS + 1, COMMON_LABELS + 1) is the log of how much more often than chance two of them
    share a guest; the last row and column are for the rest.
    """

    traits: pd.DataFrame
    families: np.ndarray
    pairings: np.ndarray

    @classmethod
    def fit(cls, visits: Visits, stars: np.ndarray, others: dict[str, np.ndarray]) -> Self:
        """`stars` and the `others` are further traits, each (n_venues,)."""
        guests = np.bincount(visits.venues, minlength=visits.n_venues)
        labels = venue_families(visits.venue_facts)[:-1]
        families = np.column_stack([_by_visits(labels[family].to_numpy(), guests) for family in FAMILIES])
        liked = ~(visits.ratings < LIKED)
        traits = pd.DataFrame(
            {
                "popularity": np.log1p(guests),
                "forecast": stars,
                "liked": damped_means(visits.venues, liked - liked.mean(), visits.n_venues, 3)[:-1],
                "branches": np.log(labels["chain"].map(labels["chain"].value_counts()).where(labels["chain"] >= 0, 1)),
                "price_level": visits.venue_facts[PRICE].to_numpy(float),
                **_said(visits),
                **others,
            }
        )
        traits = (traits - traits.iloc[visits.venues].mean()).fillna(0).astype(np.float32)
        visited = visits.visited()
        return cls(traits, families, np.array([_pairings(visited, numbers) for numbers in families.T], np.float32))

    def features(self, histories: sparse.csr_array, candidates: np.ndarray) -> dict[str, np.ndarray]:
        """Each is (n_guests, n_candidates). `histories` holds stars, and every guest has at least one visit."""
        starts, counts, visited = histories.indptr[:-1], np.diff(histories.indptr), pattern(histories)
        damped = (counts[:, None] + 1).astype(np.float32)
        features = {"visits": np.log(damped).repeat(candidates.shape[1], axis=1)}
        for trait in self.traits:
            values = self.traits[trait].to_numpy()
            features[trait] = values[candidates]
            features[f"{trait}_habit"] = values[candidates] * (visited @ values)[:, None] / damped

        usual = np.add.reduceat(histories.data, starts) / counts
        delight = (histories.data - usual.repeat(counts)).astype(np.float32)[:, None]
        for family, numbers, pairings in zip(FAMILIES, self.families.T, self.pairings, strict=True):
            theirs = numbers[histories.indices, None]
            same = ((numbers[candidates].repeat(counts, axis=0) == theirs) & (theirs >= 0)).astype(np.float32)
            times = np.add.reduceat(same, starts)
            features[f"same_{family}"] = np.sqrt(times / damped)
            features[f"liked_{family}"] = np.add.reduceat(same * delight, starts) / (times + 1)
            common = _common(numbers)
            goes_with = visited @ _one_hot(common) @ pairings / damped
            features[f"paired_{family}"] = np.take_along_axis(goes_with, common[candidates], axis=1)
        return features


def _said(visits: Visits) -> dict[str, np.ndarray]:
    """When each venue was reviewed, and how often its reviews make a point of praise or a complaint."""
    said = {"newness": visits.times()}
    if (points := visits.signals.get("point")) is not None:
        praise = points.columns.isin(PRAISE)
        for name, chosen in (("praise", praise), ("complaints", ~praise)):
            said[name] = np.minimum(points.loc[:, chosen].sum(axis=1, skipna=False).to_numpy(), 2)
    leanings = Side("venue", visits.venues, visits.n_venues, SAID_DAMPING).leanings("said", pd.DataFrame(said))[:-1]
    return dict(zip(said, leanings.T, strict=True)) | {"newness_squared": leanings[:, 0] ** 2}


def _by_visits(labels: np.ndarray, guests: np.ndarray) -> np.ndarray:
    places = np.argsort(np.argsort(-np.bincount(labels + 1, guests)[1:], kind="stable"))
    return np.append(places, -1)[labels].astype(np.int32)


def _common(numbers: np.ndarray) -> np.ndarray:
    return np.where(numbers < 0, COMMON_LABELS, np.minimum(numbers, COMMON_LABELS))


def _one_hot(common: np.ndarray) -> sparse.csr_array:
    ones = np.ones(len(common), np.float32)
    return sparse.csr_array((ones, common, np.arange(len(common) + 1)), shape=(len(common), COMMON_LABELS + 1))


def _pairings(visited: sparse.csr_array, numbers: np.ndarray) -> np.ndarray:
    by_label = visited @ _one_hot(_common(numbers))
    shared = (by_label.T @ by_label).toarray() - np.diag(by_label.sum(axis=0))
    by_chance = np.outer(shared.sum(axis=1), shared.sum(axis=0)) / max(shared.sum(), 1)
    return np.log((shared + PAIRING_DAMPING) / (by_chance + PAIRING_DAMPING))

"""What DL and DL-P know besides the ids: a guest's profile fields, and a venue's kind, price and age."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from engine.columns import CUISINE, PRICE
from engine.recommenders.models.neural.forecaster import Examples
from engine.recommenders.models.neural.job import Facts
from engine.recommenders.models.sentiment_hybrid.scores import dates_of
from engine.recommenders.stored import Stored
from engine.recommenders.tags import listed_tags, tag_matrix
from engine.recommenders.visits import Visits

CUISINES, TAGS = 12, 30
MOST_ROWS = 250_000
FIELD_SCALE = 0.3
"""So that the fields do not drown the embeddings, which start small."""


@dataclass(frozen=True)
class ProfileFields(Stored):
    """Reviews tell no age or occupation, so a guest's fields are the cuisine and the price level they go to most.

    `cuisines` and `prices` are (n_venues, n_values) of 0 and 1. Value 0 is "unknown", which no venue has.
    """

    cuisines: np.ndarray
    prices: np.ndarray

    @classmethod
    def of(cls, facts: pd.DataFrame) -> Self:
        return cls(_marks(facts[CUISINE]), _marks(facts[PRICE]))

    @property
    def sizes(self) -> tuple[int, int]:
        return self.cuisines.shape[1], self.prices.shape[1]

    def values(self, documents: sparse.csr_array) -> list[np.ndarray]:
        """For each field, (n_documents,) numbers."""
        visited = documents.sign()
        return [(visited @ marks).argmax(axis=1) for marks in (self.cuisines, self.prices)]


def one_hot(values: list[np.ndarray], sizes: tuple[int, ...]) -> np.ndarray:
    """(n, sum(sizes)). A dense layer over these columns is an embedding of each field."""
    return np.hstack([np.eye(size, dtype=np.float32)[field] for field, size in zip(values, sizes, strict=True)])


def venue_fields(visits: Visits) -> np.ndarray:
    """(n_venues + 1, n_facts): the commonest tags, and the age: the share of the data's span since the first review."""
    tags = listed_tags(visits.venue_facts)
    common = tags.value_counts().sort_index().nlargest(TAGS).index
    dates = dates_of(visits)
    ages = (dates.max() - dates.groupby(visits.venues).min()).dt.days.reindex(range(visits.n_venues + 1))
    marks = tag_matrix(tags, common, visits.n_venues + 1).toarray()
    return np.column_stack([marks, (ages / (ages.max() + 1)).fillna(0)]).astype(np.float32)


def with_fields(rated: Visits, guests: np.ndarray, venues: np.ndarray, *, seed: int) -> Examples:
    """For a network on ids and fields: `guests` is (n_users + 1, k) and `venues` is (n_venues + 1, m)."""
    rated = replace(rated, signals={}, tastes=None)
    rated = rated.take(np.random.default_rng(seed).permutation(len(rated)) < MOST_ROWS)
    guests, venues = (FIELD_SCALE * fields.astype(np.float32) for fields in (guests, venues))
    return Examples(rated, Facts(guests[rated.users], guests), Facts(venues[rated.venues], venues))


def _marks(column: pd.Series) -> np.ndarray:
    common = column.value_counts().sort_index().nlargest(CUISINES).index
    marks = np.eye(len(common) + 1, dtype=np.float32)[common.get_indexer(column) + 1]
    marks[:, 0] = 0
    return marks

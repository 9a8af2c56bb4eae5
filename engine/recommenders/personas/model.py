"""Personas: k-means centres among guests' shares of the taste topics."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from engine.processes import IMPORTING
from engine.recommenders.personas.documents import distinct_documents, documents_of, learning_sample
from engine.recommenders.personas.inference import expected_weights, topic_shares
from engine.recommenders.personas.settings import PersonaSettings
from engine.recommenders.stored import Stored
from engine.recommenders.visits import UNKNOWN, Visits

MOST_TOPICS = 50


def counts_for(sample: sparse.csr_array, options: PersonaSettings) -> tuple[int, int]:
    """The numbers of topics and personas, as set or to fit the data.

    Topics grow with the root of the venues or the guests, whichever are fewer. Most guests keep to one topic, so the
    elbow falls at about one persona a topic.
    """
    n_guests, n_venues = sample.shape[0], len(np.unique(sample.indices))
    topics = np.clip(round(0.75 * min(n_guests, n_venues) ** 0.5), 2, MOST_TOPICS)
    personas = np.clip(round(min(options.topics or topics, 0.75 * n_guests**0.5)), 2, MOST_TOPICS)
    return options.topics or int(topics), options.count or int(personas)


@dataclass(frozen=True)
class Personas(Stored):
    """`topic_counts` (n_topics, n_venues) is LDA's lambda and `centres` is (n_personas, n_topics).

    `of_guest` (n_users + 1,) is UNKNOWN for a guest without visits.
    """

    topic_counts: np.ndarray
    centres: np.ndarray
    of_guest: np.ndarray

    @classmethod
    def fit(cls, visits: Visits, options: PersonaSettings, *, seed: int) -> Self:
        return cls.learn(documents_of(visits), options, seed=seed)

    @classmethod
    def learn(cls, documents: sparse.csr_array, options: PersonaSettings, *, seed: int) -> Self:
        """The personas are numbered from the largest."""
        with IMPORTING:
            from engine.recommenders.personas.lda import fit_topics, k_means

        sample = learning_sample(documents, options.max_visits, seed=seed)
        n_topics, n_personas = counts_for(sample, options)
        topic_counts = fit_topics(sample, n_topics, passes=options.passes, seed=seed)
        venue_weights = expected_weights(topic_counts).T.copy()
        centres = k_means(topic_shares(sample, venue_weights), n_personas, seed=seed).cluster_centers_

        found = cls.placing(documents, topic_counts, centres)
        by_size = np.argsort(-found.sizes, kind="stable")
        of_guest = np.append(np.argsort(by_size), UNKNOWN)[found.of_guest]
        return cls(topic_counts, centres[by_size[: np.count_nonzero(found.sizes)]], of_guest.astype(np.int16))

    @classmethod
    def placing(cls, documents: sparse.csr_array, topic_counts: np.ndarray, centres: np.ndarray) -> Self:
        """These topics and centres as they are, with the guests of `documents`."""
        rows, alike = distinct_documents(documents)
        placed = cls(topic_counts, centres, np.zeros(0)).place(documents[rows])[1]
        return cls(topic_counts, centres, placed[alike].astype(np.int16))

    def __len__(self) -> int:
        return len(self.centres)

    @cached_property
    def sizes(self) -> np.ndarray:
        """(n_personas,) guests."""
        return np.bincount(self.of_guest[self.of_guest != UNKNOWN], minlength=len(self))

    def counts(self, visits: Visits) -> np.ndarray:
        """(n_venues, n_personas): each venue's visits by persona."""
        cells = visits.venues.astype(np.int64) * len(self) + self.of_guest[visits.users]
        return np.bincount(cells, minlength=visits.n_venues * len(self)).reshape(-1, len(self))

    def place(self, documents: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """Topic shares (n, n_topics) and personas (n,) of any documents. An empty one's persona is UNKNOWN."""
        shares = topic_shares(documents, self._venue_weights)
        return shares, np.where(np.diff(documents.indptr) > 0, nearest_centres(shares, self.centres), UNKNOWN)

    @cached_property
    def _venue_weights(self) -> np.ndarray:
        return expected_weights(self.topic_counts).T.copy()


def nearest_centres(shares: np.ndarray, centres: np.ndarray) -> np.ndarray:
    centres = centres.astype(float)
    return ((centres**2).sum(axis=1) - 2 * shares @ centres.T).argmin(axis=1)

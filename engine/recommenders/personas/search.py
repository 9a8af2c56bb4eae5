"""The curves behind the two counts: coherence for the topics, and the elbow for the personas."""

import numpy as np
import pandas as pd
from scipy import sparse

from engine.recommenders.personas.inference import expected_weights, topic_shares
from engine.recommenders.personas.lda import fit_topics, k_means
from engine.recommenders.personas.settings import PersonaSettings
from engine.topics.labels import top_words

TOP_VENUES = 10
MULTIPLES = (0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3)
"""Of the count in use: those that a search tries."""


def counts_around(count: int, most: int) -> list[int]:
    return sorted({int(np.clip(round(count * multiple), 2, max(min(most, 200), count))) for multiple in MULTIPLES})


def coherence_curve(
    sample: sparse.csr_array, counts: list[int], options: PersonaSettings, *, seed: int
) -> pd.DataFrame:
    """count, `value` (mean coherence) and `best`, for each number of topics."""
    values = [coherence(sample, fit_topics(sample, count, passes=options.passes, seed=seed)) for count in counts]
    return pd.DataFrame({"count": counts, "value": values, "best": np.arange(len(counts)) == np.argmax(values)})


def coherence(documents: sparse.csr_array, topic_counts: np.ndarray) -> float:
    """The mean normalised pointwise mutual information of each topic's top venues: -1 to 1, and 0 for chance.

    The measure used for the text topics rewards common words. Here it would favour two topics of famous venues.
    """
    visited, scores = documents.sign().tocsc().astype(float), []
    for venues in top_words(topic_counts, min(TOP_VENUES, topic_counts.shape[1])):
        together = ((visited[:, venues].T @ visited[:, venues]).toarray() + 0.5) / (documents.shape[0] + 1)
        association = np.log(together / np.outer(together.diagonal(), together.diagonal())) / -np.log(together)
        scores.append(association[np.triu_indices(len(venues), 1)].mean())
    return float(np.mean(scores))


def elbow_curve(sample: sparse.csr_array, topic_counts: np.ndarray, counts: list[int], *, seed: int) -> pd.DataFrame:
    """count, `value` (the share of the spread in topic shares that is left within personas) and `best`, the elbow."""
    shares = topic_shares(sample, expected_weights(topic_counts).T.copy())
    spread = max(((shares - shares.mean(axis=0)) ** 2).sum(), 1e-9)
    values = np.array([k_means(shares, count, seed=seed).inertia_ / spread for count in counts])
    below_chord = np.interp(counts, [counts[0], counts[-1]], values[[0, -1]]) - values
    return pd.DataFrame({"count": counts, "value": values, "best": np.arange(len(counts)) == below_chord.argmax()})

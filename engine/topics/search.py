"""Comparing numbers of topics."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from scipy import sparse

from engine.topics import diagnostics
from engine.topics.model import TopicModel

# The bound nearly always rises with K, and dispersion repeats the held-out likelihood, so neither has a vote.
VOTES = {"held_out": 0.5, "coherence": 0.25, "exclusivity": 0.25}


def compare_sizes(
    counts: sparse.csr_array,
    sizes: Iterable[int],
    fit: Callable[[int, sparse.csr_array], TopicModel],
    *,
    seed: int = 0,
) -> pd.DataFrame:
    """A row of measures for each number of topics, from the model `fit(n_topics, counts)`.

    Columns: `n_topics`, `held_out` and `bound` (both per word), `coherence`, `exclusivity`, `dispersion`, and
    `suggested`, which is true in one row.
    """
    held = diagnostics.hold_out(counts, seed=seed)
    rows = []
    for n_topics in sorted(set(sizes)):
        model = fit(n_topics, held.seen)
        shares, topic_word = model.doc_topic_[held.rows], model.topic_word_
        rows.append(
            {
                "n_topics": n_topics,
                "held_out": diagnostics.held_out_likelihood(held.unseen, shares, topic_word),
                "coherence": diagnostics.coherence(held.seen, topic_word).mean(),
                "exclusivity": diagnostics.exclusivity(topic_word).mean(),
                "dispersion": diagnostics.residual_dispersion(held.unseen, shares, topic_word),
                "bound": model.bound_ / held.seen.sum(),
            }
        )
    measures = pd.DataFrame(rows)
    return measures.assign(suggested=np.arange(len(measures)) == _best(measures))


def _best(measures: pd.DataFrame) -> int:
    """Each measure runs from 0 for the worst size to 1 for the best; of equals, the smallest size wins."""
    voters = measures[list(VOTES)]
    scaled = ((voters - voters.min()) / (voters.max() - voters.min())).fillna(0)
    return int(np.argmax(scaled @ pd.Series(VOTES)))

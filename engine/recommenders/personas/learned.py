"""What is learned once and then kept, so that added reviews do not reshuffle the personas."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from engine.processes import IMPORTING
from engine.recommenders.personas.documents import learning_sample
from engine.recommenders.personas.inference import ETA, expected_weights, topic_shares
from engine.recommenders.personas.model import Personas, counts_for
from engine.recommenders.personas.settings import PersonaSettings
from engine.recommenders.personas.trial import held_out_trial
from engine.recommenders.stored import Stored
from engine.topics.edits import likeness

SAME_SIZE, SAME_TOWN = 0.75, 0.9
"""Earlier personas are carried on while their number of topics, and the stars that each venue has, are this alike."""
CARRYING_PASSES = 2


@dataclass(frozen=True)
class LearnedPersonas(Stored):
    """`topic_counts` (n_topics, len(venue_ids)) and `centres` are those of `Personas`. It holds nothing of any guest.

    `trial` has one row, a `Trial`. `recipe` is the settings and the seed, and `rows` the first row not learned from.
    """

    topic_counts: np.ndarray
    centres: np.ndarray
    venue_ids: np.ndarray
    trial: pd.DataFrame
    recipe: np.ndarray
    rows: np.ndarray

    @classmethod
    def fit(
        cls,
        documents: sparse.csr_array,
        venue_ids: pd.Series,
        options: PersonaSettings,
        *,
        seed: int,
        rows: int,
        earlier: "LearnedPersonas | None" = None,
    ) -> Self:
        """LDA and k-means land elsewhere at the least change, so they go on from `earlier` where it still suits."""
        with IMPORTING:
            from engine.recommenders.personas.lda import refined_centres, refined_topics

        recipe = np.array(f"{options.model_dump_json(include={'topics', 'count', 'passes', 'max_visits'})} {seed}")
        sample = learning_sample(documents, options.max_visits, seed=seed)
        if earlier and earlier.recipe == recipe and earlier._suits(sample, venue_ids, options):
            topic_counts = refined_topics(sample, earlier._counts_of(sample, venue_ids) - ETA, passes=CARRYING_PASSES)
            centres = refined_centres(topic_shares(sample, expected_weights(topic_counts).T.copy()), earlier.centres)
        else:
            personas = Personas.learn(documents, options, seed=seed)
            topic_counts, centres = personas.topic_counts, personas.centres
        trial = pd.DataFrame([held_out_trial(documents, options, seed=seed)])
        return cls(topic_counts, centres, venue_ids.to_numpy(str), trial, recipe, np.array(rows))

    def apply(self, documents: sparse.csr_array, venue_ids: pd.Series) -> Personas:
        """Place these guests, whose venues may be more than were learned from."""
        return Personas.placing(documents, self._counts_of(documents, venue_ids), self.centres)

    def _counts_of(self, documents: sparse.csr_array, venue_ids: pd.Series) -> np.ndarray:
        """`topic_counts` for these venues. One that was not learned takes its guests' topics at their other venues."""
        table = pd.DataFrame(self.topic_counts, columns=self.venue_ids)
        counts = table.reindex(columns=venue_ids, fill_value=ETA).to_numpy(self.topic_counts.dtype, copy=True)
        unlearned = (counts == ETA).all(axis=0)
        theirs = documents[documents @ unlearned > 0]
        theirs = theirs[theirs @ ~unlearned > 0]
        if theirs.nnz:
            shares = topic_shares(theirs[:, ~unlearned], expected_weights(counts).T[~unlearned])
            counts[:, unlearned] += (theirs[:, unlearned].T @ shares).T
        return counts

    def _suits(self, sample: sparse.csr_array, venue_ids: pd.Series, options: PersonaSettings) -> bool:
        sizes = len(self.topic_counts), counts_for(sample, options)[0]
        before = dict(zip(self.venue_ids, (self.topic_counts - ETA).clip(0).sum(axis=0), strict=True))
        alike = likeness(before, dict(zip(venue_ids, sample.sum(axis=0), strict=True)))
        return min(sizes) / max(sizes) >= SAME_SIZE and alike >= SAME_TOWN and sample.shape[0] >= len(self.centres)

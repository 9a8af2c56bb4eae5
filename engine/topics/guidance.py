"""Which subjects of the catalogue get to anchor a topic in one corpus."""

import numpy as np
from scipy import sparse

from engine.topics.subjects import subjects
from engine.topics.vocabulary import Vocabulary

TOPICS_PER_FREE = 16  # one topic in this many is anchored by the data alone, to catch what no catalogue foresees
MIN_SHARE = 0.0025  # of all terms, for a subject to start a topic
MIN_USES = 8
LARGE_SHARE = 0.01  # a subject this large would swamp another's topic, so it weighs at least LARGE_WEIGHT
LARGE_WEIGHT = 1.3
MAX_COHESION = 4.0
JOINER_CREDIT = 0.5  # of a subject's importance, for the subject that it joins


def subject_anchors(counts: sparse.csr_array, vocabulary: Vocabulary, n_topics: int) -> list[list[int]]:
    """The cue terms of the subjects that matter most here; fewer than `n_topics` groups.

    A subject counts for more when guests use its cues often, use them together, and a manager can act on it.
    """
    present = sparse.csc_array(counts > 0, dtype=np.float64)
    uses, lengths = present.sum(axis=0), present.sum(axis=1)
    pair_rate = (lengths @ (lengths - 1)) / lengths.sum() ** 2

    def importance(terms: list[int], weight: float) -> float:
        if uses[terms].sum() < max(MIN_USES, MIN_SHARE * uses.sum()):
            return 0
        if uses[terms].sum() >= LARGE_SHARE * uses.sum():
            weight = max(weight, LARGE_WEIGHT)
        hits = present[:, terms].sum(axis=1)
        by_chance = pair_rate * (uses[terms].sum() ** 2 - uses[terms] @ uses[terms])
        cohesion = (hits @ (hits - 1) + 5) / (by_chance + 5)
        return weight * uses[terms].sum() * np.sqrt(np.clip(cohesion, 1, MAX_COHESION))

    groups = {subject.name: vocabulary.indices(subject.cues) for subject in subjects()}
    scores = {subject.name: importance(groups[subject.name], subject.weight) for subject in subjects()}
    for subject in subjects():
        if subject.joins:
            scores[subject.joins] += JOINER_CREDIT * scores[subject.name]
    best = sorted(scores, key=lambda name: -scores[name])[: n_topics - max(1, n_topics // TOPICS_PER_FREE)]
    anchors = {name: groups[name] for name in best if scores[name] > 0}
    for subject in subjects():
        if subject.name not in anchors and subject.joins in anchors:
            anchors[subject.joins] = sorted({*anchors[subject.joins], *groups[subject.name]})
    return [group for group in anchors.values() if group]

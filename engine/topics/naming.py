"""A readable name for each topic, from the subject whose cues it uses most."""

import numpy as np

from engine.topics.labels import joined, top_words
from engine.topics.subjects import Subject, subjects
from engine.topics.vocabulary import Vocabulary

MIN_COVER = 0.08  # of a topic's probability, on a subject's cues, for the subject to name it
SECOND_COVER = 0.6  # of the first subject's cover, for a second one to join the name
TONE_MARGIN = 0.1  # stars below the average from which a topic is a complaint
FALLBACK_WORDS = 3


def name_topics(topic_word: np.ndarray, vocabulary: Vocabulary, star_gaps: np.ndarray) -> list[str]:
    """Distinct names for the rows of `topic_word` (K, V). `star_gaps` (K,) is each topic's stars less the average.

    A topic that no subject fits is named by its own words.
    """
    exclusivity = topic_word / topic_word.sum(axis=0)
    telling = topic_word * np.sqrt(exclusivity)
    cover = np.column_stack([telling[:, vocabulary.indices(each.cues)].sum(axis=1) for each in subjects()])
    cover[cover < cover.max(axis=0)] = 0  # a subject names only the topic that it fits best

    names: list[str] = []
    for fits, gap, words in zip(cover, star_gaps, top_words(telling, FALLBACK_WORDS), strict=True):
        first, second = np.argsort(-fits, kind="stable")[:2]
        name = _wording(subjects()[first], gap)
        if fits[second] >= max(MIN_COVER, SECOND_COVER * fits[first]):
            name = joined([name, _wording(subjects()[second], gap)])
        if fits[first] < MIN_COVER or name in names:
            name = "“" + ", ".join(vocabulary.terms[word] for word in words) + "”"
        names.append(name if name not in names else f"{name} ({len(names) + 1})")
    return names


def _wording(subject: Subject, star_gap: float) -> str:
    """The subject's name, unless the stars contradict it. Without stars the gap is NaN and contradicts nothing."""
    contradicted = star_gap < -TONE_MARGIN if subject.tone == "praise" else star_gap >= -TONE_MARGIN
    return subject.otherwise if subject.otherwise and contradicted else subject.name

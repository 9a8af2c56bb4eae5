"""A readable name for each topic, from the subject whose cues it uses most."""

import numpy as np

from engine.topics.labels import joined, top_words
from engine.topics.subjects import Subject, subjects
from engine.topics.vocabulary import Vocabulary

MIN_COVER = 0.11  # of a topic's probability, on a subject's cues, for the subject to name it
SECOND_COVER = 0.75  # of the first subject's cover, for a second one to join the name
TONE_MARGIN = 0.1  # stars below the average from which a topic is a complaint
WEIGHT_POWER = 0.35  # a specific subject beats a general one that covers a little more
MAX_LENGTH = 40
FALLBACK_WORDS, GLOSSED_AMONG = 3, 10
MIN_FOCUS = 0.2  # of a topic's probability, on its ten top words, for it to be about something
CATCH_ALL = "Other remarks"


def name_topics(topic_word: np.ndarray, vocabulary: Vocabulary, star_gaps: np.ndarray) -> list[str]:
    """Distinct names for the rows of `topic_word` (K, V). `star_gaps` (K,) is each topic's stars less the average.

    A topic that no subject fits is named by its own words, or their English glosses, unless it only gathers what the
    others leave.
    """
    exclusivity = topic_word / topic_word.sum(axis=0)
    telling = topic_word * np.sqrt(exclusivity)
    cover = np.column_stack([telling[:, vocabulary.indices(each.cues)].sum(axis=1) for each in subjects()])
    cover *= np.array([each.weight for each in subjects()]) ** WEIGHT_POWER
    cover[cover < cover.max(axis=0)] = 0  # a subject names only the topic that it fits best

    diffuse = np.sort(topic_word, axis=1)[:, -10:].sum(axis=1) < MIN_FOCUS
    gloss_of = {term: cue for cue, terms in vocabulary.glosses.items() for term in terms}
    names: list[str] = []
    for topic, words in enumerate(top_words(telling, GLOSSED_AMONG)):
        glossed = list(dict.fromkeys(gloss_of[word] for word in words if word in gloss_of))
        shown = glossed if len(glossed) > 1 else [vocabulary.terms[word] for word in words]
        quoted = "“" + ", ".join(shown[:FALLBACK_WORDS]) + "”"
        choices = (
            _by_subject(cover[topic], star_gaps[topic]),
            CATCH_ALL if diffuse[topic] else "",
            quoted,
            f"Topic {topic + 1}",
        )
        names.append(next(name for name in choices if name and name not in names))
    return names


def _by_subject(cover: np.ndarray, star_gap: float) -> str:
    """The name of the subject with most `cover`, and of a close second if there is room; empty if none fits."""
    first, second = np.argsort(-cover, kind="stable")[:2]
    name = _wording(subjects()[first], star_gap)
    both = joined([name, _wording(subjects()[second], star_gap)])
    words = both.lower().split()
    reads_well = len(both) <= MAX_LENGTH and "," not in both and len(set(words)) == len(words)
    if reads_well and cover[second] >= max(MIN_COVER, SECOND_COVER * cover[first]):
        return both
    return name if cover[first] >= MIN_COVER else ""


def _wording(subject: Subject, star_gap: float) -> str:
    """The subject's name, unless the stars contradict it. Without stars the gap is NaN and contradicts nothing."""
    contradicted = star_gap < -TONE_MARGIN if subject.tone == "praise" else star_gap >= -TONE_MARGIN
    return subject.otherwise if subject.otherwise and contradicted else subject.name

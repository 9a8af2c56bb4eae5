"""What speaks for a sentence as the answer to a question: its vector, words and points, and the first hits'."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.questions.embedding import embed, unit
from engine.questions.index import SearchIndex
from engine.questions.terms import TELLING, Floats, terms_in

_NEIGHBOURS = 60  # words that can stand for another
_FIRST_HITS, _FIRST_HITS_SHARE = 60, 0.005
_UNRELATED = 0.3  # a word's likeness to a question that it has nothing to do with


class Signals(NamedTuple):
    """Each has a value for every sentence, or one for the question."""

    cosine: Floats  # of the sentence's vector with the question's
    likeness: Floats  # of its word that is most like the whole question
    covered: Floats  # the mean, over the question's words, of how near it comes to each
    weakest: Floats  # the least of those, among the telling words
    needed: Floats  # as `weakest`, but of three telling words or more, one may be missing
    other_name: NDArray[np.bool_]  # whether the question names a dish or a person that it does not
    points: Floats  # how surely the question makes a point that it makes
    no_point: Floats  # how surely the question makes one that it does not
    feedback: Floats  # how much it has of the words that set the first hits apart
    blank: float  # the question's cosine with a meaningless word
    foreign: bool  # whether the reviews hardly use its words
    known: float  # how near the reviews' words come to the question's

    @property
    def closeness(self) -> Floats:
        """What answers are ranked by."""
        return _first_guess(self.cosine, self.likeness, self.covered, self.points) + self.feedback


def signals(index: SearchIndex, question: str) -> Signals | None:
    """None if the question has no word, or the reviews have none."""
    read, uses = embed([question]), index.word_uses
    vector, points = read.vectors[0], read.points[0]
    if not (terms := terms_in(index, question, vector)):
        return None
    alike = (index.likeness(vector) * index.telling).clip(0)
    cosine = index.vectors.similarities(vector)
    likeness = _greatest(index, (alike - _UNRELATED).clip(0))
    made = _greatest(index, np.append(np.zeros_like(alike), points * (points > 0.1)))

    total = sum(term.weight for term in terms)
    covered, weakest, other_name = np.zeros_like(cosine), np.ones_like(cosine), np.zeros(len(cosine), bool)
    second = np.ones_like(cosine)
    for term in terms:
        has = _greatest(index, term.near)
        covered += has * (term.weight / total)
        if term.weight >= TELLING:
            np.minimum(second, np.maximum(weakest, has), out=second)
            np.minimum(weakest, has, out=weakest)
            if term.is_name:
                other_name |= has < 1

    first = np.where(index.rows >= 0, _first_guess(cosine, likeness, covered, made), -1)
    n_hits = int(np.clip(_FIRST_HITS_SHARE * len(first), 1, _FIRST_HITS))
    hits = np.argpartition(-first, n_hits - 1)[:n_hits]
    counts = index.uses_in(hits)[: len(uses)]
    lift = np.log((counts / n_hits + 1e-4) / (uses / len(first) + 1e-4)).clip(0)
    apart = unit((np.sqrt(counts * lift * (counts > 1)) * alike**2).astype(np.float32))
    feedback = np.zeros_like(cosine)
    for word in _strongest(apart):
        feedback[index.sentences_with(word)] += apart[word]

    return Signals(
        cosine=cosine,
        likeness=likeness,
        covered=covered,
        weakest=weakest,
        needed=second if sum(term.weight >= TELLING for term in terms) > 2 else weakest,
        other_name=other_name,
        points=made,
        no_point=points.max() - made,
        feedback=feedback,
        blank=float(vector @ index.blank),
        foreign=sum(term.weight for term in terms if term.foreign) > total / 2,
        known=sum(term.known * term.weight for term in terms) / total,
    )


def _first_guess(cosine: Floats, likeness: Floats, covered: Floats, points: Floats) -> Floats:
    return cosine + likeness + np.float32(0.4) * covered + np.float32(0.3) * points


def _greatest(index: SearchIndex, values: Floats) -> Floats:
    """For each sentence, the greatest of these values of its terms."""
    found = np.zeros(len(index.rows), np.float32)
    for term in _strongest(values)[::-1]:
        found[index.sentences_with(term)] = values[term]
    return found


def _strongest(values: Floats) -> NDArray[np.int64]:
    some = np.flatnonzero(values > 0)
    return some[np.argsort(-values[some], kind="stable")[:_NEIGHBOURS]]

"""What the words around an opinion do to it: negation, degree, wishes and contrast."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.sentiment.lexicon import Reading
from engine.sentiment.word_lists import Role

# The most tokens that may stand between a modifier and the word it modifies.
NEGATION_REACH, DEGREE_REACH, HYPOTHETICAL_REACH = 4, 1, 6
BEFORE_CONTRAST, AFTER_CONTRAST, CONCEDED = 0.5, 1.25, 0.5
_TERMS_BACK = 5


class Modifiers(NamedTuple):
    """An item per modified word."""

    negations: NDArray[np.int64]
    degree: NDArray[np.float64]  # the product of the degree words' multipliers
    hypothetical: NDArray[np.bool_]
    earliest: NDArray[np.int64]  # the first term that modifies the word, or -1


def modifiers_of(reading: Reading, first: NDArray[np.int64], terms_before: NDArray[np.int64]) -> Modifiers:
    """The modifiers of the words at tokens `first`, each of which has `terms_before` of the terms before it.

    All words look back together, a term at a time, until their clause begins or another opinion is met.
    """
    n_words = len(first)
    found = Modifiers(np.zeros(n_words, np.int64), np.ones(n_words), np.zeros(n_words, bool), np.full(n_words, -1))
    clause = reading.tokens.clause_index[first]
    shares_negation = np.append((reading.role[1:] == Role.ALTERNATIVE) & (np.diff(reading.clause) == 0), False)
    stops = np.isin(reading.role, [Role.JOINT, Role.CONTRAST]) | ((reading.role == Role.OPINION) & ~shares_negation)
    looking = np.arange(n_words)
    for back in range(1, _TERMS_BACK + 1):
        looking = looking[terms_before[looking] >= back]
        term = terms_before[looking] - back
        within = (reading.clause[term] == clause[looking]) & ~stops[term]
        looking, term = looking[within], term[within]
        role, gap = reading.role[term], first[looking] - reading.terms.stop[term]
        negates = (role == Role.NEGATION) & (gap <= NEGATION_REACH)
        grades = (role == Role.DEGREE) & (gap <= DEGREE_REACH)
        wishes = (role == Role.HYPOTHETICAL) & (gap <= HYPOTHETICAL_REACH)
        found.negations[looking[negates]] += 1
        found.degree[looking[grades]] *= reading.weight[term[grades]]
        found.hypothetical[looking[wishes]] = True
        modifies = negates | grades | wishes
        found.earliest[looking[modifies]] = term[modifies]
    return found


def emphasis_of(reading: Reading, first: NDArray[np.int64]) -> NDArray[np.float64]:
    """The weight of the words at tokens `first`: what follows a sentence's last "but" outweighs what precedes it."""
    sentence = reading.tokens.sentence_index
    turns = reading.terms.first[reading.role == Role.CONTRAST]
    last_turn = np.full(len(sentence), -1)
    np.maximum.at(last_turn, sentence[turns], turns)
    turn = last_turn[sentence[first]]
    emphasis = np.select([turn < 0, first < turn], [1.0, BEFORE_CONTRAST], AFTER_CONTRAST)

    clause = reading.tokens.clause_index
    concessions = reading.terms.first[reading.role == Role.CONCESSION]
    conceded_from = np.full(len(clause), len(clause))
    np.minimum.at(conceded_from, clause[concessions], concessions)
    return np.where(first > conceded_from[clause[first]], CONCEDED, emphasis)

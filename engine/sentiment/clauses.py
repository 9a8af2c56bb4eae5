"""Cutting sentences into clauses that hold one opinion each, and deciding which clause speaks for which."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.sentiment.lexicon import Reading
from engine.sentiment.word_lists import Role, grammar_words
from engine.text.tokens import CLAUSE

_CLAUSES_AWAY = 4


@dataclass(frozen=True, eq=False)
class Clauses:
    """The tokeniser's clauses, cut again at "and", "because" and the like. Arrays have an item per clause."""

    index: NDArray[np.int64]  # (n_tokens,): each token's clause
    first: NDArray[np.int64]
    stop: NDArray[np.int64]
    text: NDArray[np.int32]
    sentence: NDArray[np.int32]
    turns: NDArray[np.bool_]  # opens with "but", "although" or the like
    continues: NDArray[np.bool_]  # names nothing new: "and very salty", "but it was cold", "They were dry."
    states: NDArray[np.bool_]  # has a verb of its own, unlike an item in a list

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def stretch(self) -> NDArray[np.int64]:
        """Each clause's stretch: its sentence, cut at "but" and the like."""
        return np.cumsum(self.turns | (np.diff(self.sentence, prepend=-1) > 0)) - 1

    def total(self, token: NDArray[np.integer], values: NDArray[np.floating]) -> NDArray[np.float64]:
        """The sum, in each clause, of `values` that stand at these tokens."""
        return np.bincount(self.index[token], values, len(self)).astype(np.float64)

    def speakers(self, has_opinion: NDArray[np.bool_]) -> NDArray[np.int64]:
        """For each clause, the one whose opinion applies to it: itself, unless it has none.

        An item in a list waits for a verdict later in its sentence ("ribs and slaw were dry"), else takes an earlier
        one ("great ribs and slaw"), else that of a next sentence such as "They were dry". No verdict crosses a "but",
        or passes between two statements, unless the second continues the first.
        """
        own = np.arange(len(self))
        speaker = np.where(has_opinion, own, -1)
        apart = self.turns[1:] | (self.states[1:] & self.states[:-1])
        joined = (self.sentence[1:] == self.sentence[:-1]) & (~apart | self.continues[1:])
        carried_on = (self.text[1:] == self.text[:-1]) & self.continues[1:]
        _pass_on(speaker[::-1], joined[::-1])
        _pass_on(speaker, joined & ~apart & ~self.states[1:])
        _pass_on(speaker[::-1], (joined | carried_on)[::-1])
        return np.where(speaker < 0, own, speaker)


def _pass_on(speaker: NDArray[np.int64], linked: NDArray[np.bool_]) -> None:
    """Give clauses that have no speaker that of the one before, in place, where the two are `linked`."""
    for _ in range(_CLAUSES_AWAY):
        takers = np.flatnonzero(linked & (speaker[1:] < 0))
        speaker[takers + 1] = speaker[takers]


def split_clauses(reading: Reading) -> Clauses:
    tokens = reading.tokens

    def starts_of(*roles: Role) -> NDArray[np.bool_]:
        marked = np.zeros(len(tokens) + 1, bool)
        marked[reading.terms.first[np.isin(reading.role, roles)]] = True
        return marked

    turns, links = starts_of(Role.CONTRAST, Role.CONCESSION), starts_of(Role.JOINT)
    opens = (tokens.breaks >= CLAUSE) | (turns | links)[:-1]
    first = np.flatnonzero(opens)
    index = np.cumsum(opens) - 1
    subject = first + (turns | links)[first]

    def holds(chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.bincount(index[chosen], minlength=len(first)) > 0

    return Clauses(
        index=index,
        first=first,
        stop=np.append(first, len(tokens))[1:],
        text=tokens.text_index[first],
        sentence=tokens.sentence_index[first],
        turns=turns[first],
        continues=starts_of(Role.PRONOUN)[subject] | ~holds(reading.unlisted_content),
        states=holds(tokens.isin(grammar_words("predicate"))),
    )

"""Passing known words off as new ones, which teaches the recogniser to judge a word by its context."""

import re
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from engine.food import hints
from engine.food.matching import FoodMatcher
from engine.food.training.labels import BEGIN, INSIDE, Labelled
from engine.food.vocabulary import Role
from engine.text.tagger import written_words

# The chance that a word is disguised in an epoch.
WHOLE_NAME, PART_OF_NAME, OTHER_WORD, COMMON_WORD = 0.3, 0.1, 0.1, 0.01
COMMONEST = 500  # words
_ORDERED = [hints.HINTS.index(role) for role in (Role.DISH, Role.DRINK, Role.INGREDIENT)]


def disguised(
    labelled: Labelled, matcher: FoodMatcher, ordinary: Collection[str], random: np.random.Generator
) -> tuple[list[str], NDArray[np.uint8]]:
    """Each token as written and its hint, with some hinted as unknown.

    A disguised food also gets another spelling, or the recogniser would learn the endings of the listed dishes.
    """
    tokens, labels = labelled
    hint = hints.hints_for(tokens, matcher, ordinary)
    food = np.isin(hint, _ORDERED) & np.isin(labels, (BEGIN, INSIDE))
    whole = food & (labels == BEGIN) & (np.append(labels[1:], BEGIN) != INSIDE)
    common = np.argsort(np.argsort(-np.bincount(tokens.ids)))[tokens.ids] < COMMONEST
    chance = np.select([whole, food, common], [WHOLE_NAME, PART_OF_NAME, COMMON_WORD], OTHER_WORD)
    hidden = (random.random(len(tokens)) < chance) & tokens.isin(list(filter(hints.is_latin_word, tokens.vocabulary)))
    hidden[1:] |= hidden[:-1] & (hint[1:] == hints.INSIDE)
    hint[hidden] = hints.UNKNOWN

    bounds = [
        (first, stop) for first, stop in zip(tokens.offsets[:-1], tokens.offsets[1:], strict=True) if stop > first
    ]
    words = [word for text in written_words(tokens, bounds) for word in text]
    dishes = [str(form.written) for form in matcher.forms if form.entry.role == Role.DISH and not form.plural]
    pools = [sorted(filter(_could_be_dish, pool)) for pool in (dishes, ordinary)]
    for index in np.flatnonzero(hidden & food):
        pool = pools[random.integers(2)]
        other = pool[random.integers(len(pool))] + "s" * words[index].endswith("s")
        words[index] = other.capitalize() if tokens.capitalised[index] else other
    return words, hint


def _could_be_dish(word: str) -> bool:
    return bool(re.fullmatch("[a-z]{4,}(?<!ly)(?<!ed)(?<!ing)(?<!s)(?<!ion)(?<!ful)(?<!ble)(?<!ive)", word))

"""What the vocabulary tells the recogniser about each token."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from engine.food.matching import FoodMatcher, covered
from engine.food.vocabulary import Role
from engine.text.tokens import Tokens

HINTS = ("ordinary", "unknown", "ambiguous", "inside", *(role.value for role in Role))
ORDINARY, UNKNOWN, AMBIGUOUS, INSIDE = range(4)  # INSIDE: a later token of a listed phrase


def hints_for(tokens: Tokens, matcher: FoodMatcher, ordinary_words: Collection[str]) -> NDArray[np.uint8]:
    """Each token's position in `HINTS`. Only words of three Latin letters or more can be unknown."""
    unknown = [word for word in tokens.vocabulary if is_latin_word(word) and not _is_among(word, ordinary_words)]
    hints = np.where(tokens.isin(unknown), UNKNOWN, ORDINARY).astype(np.uint8)
    of_form = np.array([AMBIGUOUS if form.ambiguous else HINTS.index(form.entry.role) for form in matcher.forms])
    units = matcher.units(tokens)
    hints[covered(len(tokens), units.first, units.stop)] = INSIDE
    hints[units.first] = of_form[units.phrase]
    return hints


def _is_among(word: str, words: Collection[str]) -> bool:
    return word in words or word.removesuffix("s").removesuffix("'") in words


def is_latin_word(word: str) -> bool:
    return len(word) >= 3 and word.replace("'", "").isalpha() and word[0] < "\u0250"

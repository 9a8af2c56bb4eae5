"""Chinese dishes that no list holds, told by the segmenter's word classes and by their last characters."""

from collections.abc import Iterator

import numpy as np

from engine.food.matching import FoodMatcher, covered
from engine.food.spelling import is_chinese
from engine.food.vocabulary import CHINESE, FOODS, Entry, Role
from engine.food.votes import Votes
from engine.resources import read_toml
from engine.text.tokens import Tokens

_RULES = read_toml(CHINESE / "cues.toml")
LEAST_SHARE = 0.3  # of the reader's votes


def discover_chinese(tokens: Tokens, votes: Votes, matcher: FoodMatcher) -> Iterator[Entry]:
    """Nouns that end in a listed food (重庆火锅) or in a character typical of food (竹荪菇), if the reader agrees."""
    if not any(map(is_chinese, tokens.vocabulary)):
        return
    units = matcher.units(tokens)
    unlisted = np.unique(tokens.ids[~covered(len(tokens), units.first, units.stop)])
    unlisted = unlisted[np.bincount(tokens.ids, votes.in_dish - LEAST_SHARE)[unlisted] >= 0]
    listed = {form.written: form.entry for form in matcher.forms if form.entry.role in FOODS}
    for word in sorted(tokens.vocabulary[index] for index in unlisted):
        if not _could_be_name(word):
            continue
        head = next((listed[word[at:]] for at in range(1, len(word) - 1) if word[at:] in listed), None)
        if not (head or word[-1] in _RULES["food_endings"] + _RULES["drink_endings"]) or not _is_noun(word):
            continue
        role = head.role if head else Role.DRINK if word[-1] in _RULES["drink_endings"] else Role.DISH
        yield Entry(word, head.family if head else word, role, (word,))


def _could_be_name(word: str) -> bool:
    plain = is_chinese(word) and set(word).isdisjoint(_RULES["stop_characters"])
    return plain and 2 <= len(word) <= 6 and word not in _RULES["exceptions"]


def _is_noun(word: str) -> bool:
    import rjieba

    return rjieba.tag(word)[-1][1] in _RULES["noun_classes"]

"""Restaurants' names that hold a food word, as guests write them: "Sushi Samba", "Duck & Waffle"."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from engine.food.context import Mask
from engine.food.matching import covered
from engine.food.vocabulary import cue
from engine.food.votes import Votes
from engine.text.phrases import PhraseMatcher
from engine.text.tokens import SENTENCE, Tokens, tokenize

# A phrase names a restaurant if, on average, the reader gives its likeliest word less than this of being a dish.
OWN_DOUBT, OTHER_DOUBT = 0.7, 0.5  # for the start of a name in the file, and for any other capitalised phrase
FEWEST_USES = 3
LONGEST_NAME = 4  # tokens
_AND = ("&", "and", "n")


def restaurant_names(tokens: Tokens, votes: Votes, foods: Mask, venues: Sequence[str]) -> list[list[str]]:
    """Phrases, as tokens. `foods` marks the tokens that could be taken for a dish."""
    own = set(_openings(venues, set(tokens.vocabulary)))
    phrases = sorted(own | set(_capitalised(tokens, foods)))
    if not phrases:
        return []
    seen = PhraseMatcher(phrases).find(tokens, overlapping=True)
    uses = np.bincount(seen.phrase, minlength=len(phrases))

    def mean(values: np.ndarray) -> np.ndarray:
        return np.bincount(seen.phrase, values, len(phrases)) / np.maximum(uses, 1)

    before = np.append(0, np.cumsum(foods))
    is_own = np.array([phrase in own for phrase in phrases])
    is_name = mean(votes.strongest(seen.first, seen.stop)) < np.where(is_own, OWN_DOUBT, OTHER_DOUBT)
    is_name &= is_own | (mean(tokens.capitalised[seen.first] & tokens.capitalised[seen.stop - 1]) > 0.5)
    is_name &= (uses >= FEWEST_USES) & (mean(before[seen.stop] > before[seen.first]) > 0)
    names = {spelt for phrase in itertools.compress(phrases, is_name) for spelt in _with_any_and(phrase)}
    names |= {(*name[:-1], name[-1] + ending) for name in names for ending in ("s", "'s")}
    return sorted(map(list, names))


def in_restaurant_name(tokens: Tokens, names: PhraseMatcher) -> Mask:
    found = names.find(tokens)
    return covered(len(tokens), found.first, found.stop)


def _openings(venues: Sequence[str], words: set[str]) -> Iterator[tuple[str, ...]]:
    """Each name's first words, two at least, and its first word cut in two: "SUSHISAMBA" is written "Sushi Samba"."""
    names, skipped = tokenize(venues), cue("function_words")
    for first, stop in itertools.pairwise(names.offsets):
        name = tuple(itertools.dropwhile(skipped.__contains__, names.words(first, stop)))[:LONGEST_NAME]
        ends = (size for size in range(2, len(name) + 1) if name[size - 1].isalnum())
        for size in ends:
            yield from _with_any_and(name[:size]) if name[size - 1] not in (*skipped, *_AND) else ()
        halves = ((name[0][:cut], name[0][cut:]) for cut in range(3, len(name[0]) - 2)) if name else ()
        yield from filter(words.issuperset, halves)


def _capitalised(tokens: Tokens, foods: Mask) -> Iterator[tuple[str, ...]]:
    """Runs of capitalised words that hold a food, inside a sentence."""
    capital = tokens.capitalised & (tokens.breaks != SENTENCE) & ~tokens.isin(cue("function_words"))
    inside = capital | (tokens.isin(_AND) & np.roll(capital, 1) & np.roll(capital, -1))
    edges = np.flatnonzero(np.diff(inside, prepend=False, append=False))
    for first, stop in edges.reshape(-1, 2).tolist():
        if 2 <= stop - first <= LONGEST_NAME and foods[first:stop].any():
            yield from _with_any_and(tuple(tokens.words(first, stop)))


def _with_any_and(phrase: tuple[str, ...]) -> set[tuple[str, ...]]:
    return {tuple(joint if word in _AND else word for word in phrase) for joint in _AND}

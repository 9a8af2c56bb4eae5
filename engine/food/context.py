"""When a food word means no food: verbs, venues and people. The cue words are in `en/food/cues.toml`."""

import numpy as np
from numpy.typing import NDArray

from engine.food.vocabulary import cue
from engine.text.tokens import SENTENCE, Tokens

Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]


def everyday_sense(tokens: Tokens, first: Indices, stop: Indices, sure: Mask) -> Mask:
    """Which spans that are not `sure` read as a verb, or stand in a sentence that is not about eating."""
    sentence = tokens.sentence_index
    about_eating = np.zeros(sentence[-1] + 1, bool)
    about_eating[sentence[tokens.isin(cue("eating"))]] = True
    about_eating[sentence[first[sure]]] = True
    (before, has_before), (after, has_after) = _neighbours(tokens, first, stop)
    verb = (has_before & tokens.isin(cue("before_verb"), before)) | (has_after & tokens.isin(cue("after_verb"), after))
    return ~sure & (verb | ~about_eating[sentence[first]])


def proper_name(tokens: Tokens, first: Indices, stop: Indices) -> Mask:
    """Which spans name a venue, a place or a person: "Noodle Palace", "Casa Taco", "our server Ginger"."""
    capital, last = tokens.capitalised, stop - 1
    (before, has_before), (after, has_after) = _neighbours(tokens, first, stop)
    venue = capital[last] & has_after & capital[after] & tokens.isin(cue("after_name"), after)
    venue |= capital[first] & has_before & capital[before] & tokens.isin(cue("before_name"), before)
    person = (first == last) & capital[first] & tokens.isin(cue("first_names"), first)
    return venue | (person & (tokens.breaks[first] != SENTENCE))


def beside_a_name(tokens: Tokens, first: Indices, stop: Indices) -> Mask:
    """Which spans are capitalised and run on into another capitalised word, as "Sushi" does in "Sushi Samba"."""

    def is_name(at: Indices) -> Mask:
        return tokens.capitalised[at] & (tokens.breaks[at] != SENTENCE) & ~tokens.isin(cue("function_words"), at)

    def joins(at: Indices, step: int) -> Mask:
        return is_name(at) | (tokens.isin(["&"], at) & tokens.capitalised.take(at + step, mode="wrap"))

    (before, has_before), (after, has_after) = _neighbours(tokens, first, stop)
    runs_back = is_name(first) & has_before & joins(before, -1)
    return runs_back | (tokens.capitalised[stop - 1] & has_after & joins(after, 1))


def written_as_name(tokens: Tokens, first: Indices, stop: Indices) -> Mask:
    """Which spans start and end with a capital, or stand in a text that has none."""
    has_capitals = np.bincount(tokens.text_index[tokens.capitalised], minlength=tokens.n_texts) > 0
    return (tokens.capitalised[first] & tokens.capitalised[stop - 1]) | ~has_capitals[tokens.text_index[first]]


def _neighbours(tokens: Tokens, first: Indices, stop: Indices) -> tuple[tuple[Indices, Mask], tuple[Indices, Mask]]:
    """The token before each span and the one after it, each with whether there is one in the same clause."""
    after = np.minimum(stop, len(tokens) - 1)
    return (first - 1, tokens.breaks[first] == 0), (after, (after == stop) & (tokens.breaks[after] == 0))

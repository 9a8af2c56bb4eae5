"""When a food word means no food: verbs, venues and people. The cue words are in `en/food/cues.toml`."""

import numpy as np
from numpy.typing import NDArray

from engine.food.vocabulary import CUES
from engine.text.tokens import SENTENCE, Tokens

Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]


def everyday_sense(tokens: Tokens, first: Indices, stop: Indices, sure: Mask) -> Mask:
    """Which spans that are not `sure` read as a verb, or stand in a sentence that is not about eating."""
    sentence = tokens.sentence_index
    about_eating = np.zeros(sentence[-1] + 1, bool)
    about_eating[sentence[_cue(tokens, "eating")]] = True
    about_eating[sentence[first[sure]]] = True
    verb = _before(tokens, _cue(tokens, "before_verb"))[first] | _after(tokens, _cue(tokens, "after_verb"))[stop - 1]
    return ~sure & (verb | ~about_eating[sentence[first]])


def proper_name(tokens: Tokens, first: Indices, stop: Indices) -> Mask:
    """Which spans name a venue, a place or a person: "Noodle Palace", "Casa Taco", "our server Ginger"."""
    capital, last = tokens.capitalised, stop - 1
    venue = capital[last] & _after(tokens, capital & _cue(tokens, "after_name"))[last]
    venue |= capital[first] & _before(tokens, capital & _cue(tokens, "before_name"))[first]
    person = (first == last) & (capital & _cue(tokens, "first_names") & (tokens.breaks != SENTENCE))[first]
    return venue | person


def beside_a_name(tokens: Tokens, first: Indices, stop: Indices) -> Mask:
    """Which spans are capitalised and run on into another capitalised word, as "Sushi" does in "Sushi Samba"."""
    name = tokens.capitalised & (tokens.breaks != SENTENCE) & ~_cue(tokens, "function_words")
    joined_before, joined_after = (name | (tokens.isin(["&"]) & np.roll(tokens.capitalised, by)) for by in (1, -1))
    before = name[first] & _before(tokens, joined_before)[first]
    return before | (tokens.capitalised[stop - 1] & _after(tokens, joined_after)[stop - 1])


def written_as_name(tokens: Tokens, first: Indices, stop: Indices) -> Mask:
    """Which spans start and end with a capital, or stand in a text that has none."""
    has_capitals = np.bincount(tokens.text_index[tokens.capitalised], minlength=tokens.n_texts) > 0
    return (tokens.capitalised[first] & tokens.capitalised[stop - 1]) | ~has_capitals[tokens.text_index[first]]


def _cue(tokens: Tokens, name: str) -> Mask:
    return tokens.isin(CUES[name].split())


def _before(tokens: Tokens, mask: Mask) -> Mask:
    """Whether the previous token of the same clause is in `mask`."""
    return np.append(False, mask[:-1]) & (tokens.breaks == 0)


def _after(tokens: Tokens, mask: Mask) -> Mask:
    return np.append((mask & (tokens.breaks == 0))[1:], False)

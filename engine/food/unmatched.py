"""English names that the reader is sure of in their sentence, though the vocabulary has no match there."""

import numpy as np

from engine.food import context
from engine.food.context import Mask
from engine.food.matching import FoodMatcher, Mentions, covered
from engine.food.naming import Dish, name_dish
from engine.food.vocabulary import FOODS, Role, cue
from engine.food.votes import Votes
from engine.text.phrases import Matches
from engine.text.tokens import Tokens

SURE = 0.8
LONGEST_NAME = 4  # tokens


def unmatched_names(tokens: Tokens, votes: Votes, matcher: FoodMatcher, units: Matches, taken: Mask) -> Mentions:
    """Those that hold no `taken` token, nor a phrase that is listed as no food. `units` are the matcher's."""
    no_food = matcher.not_food[units.phrase]
    words = tokens.isin([word for word in tokens.vocabulary if word.isalpha() and word[0] < "\u0250"])
    barred = taken | covered(len(tokens), units.first[no_food], units.stop[no_food])
    barred |= ~words | tokens.isin(cue("function_words"))
    before = np.append(0, np.cumsum(barred))
    first, stop = votes.first, votes.stop
    keep = (before[stop] == before[first]) & (votes.strongest(first, stop) >= SURE) & (stop - first <= LONGEST_NAME)
    keep &= ~(context.proper_name(tokens, first, stop) | context.beside_a_name(tokens, first, stop))
    # A single word that no list holds has had its vote.
    lows, highs = np.searchsorted(units.first, first), np.searchsorted(units.first, stop)
    keep &= (stop - first > 1) | (highs > lows)

    def dish(first: int, stop: int, low: int, high: int) -> Dish:
        name = " ".join(tokens.words(first, stop))
        entries = (matcher.forms[form].entry for form in units.phrase[low:high])
        if not (foods := [entry for entry in entries if entry.role in FOODS]):
            return Dish(name, name, Role.DISH)
        return name_dish(foods) if stop - first == 1 else name_dish(foods[-1:])._replace(name=name)

    dishes = [dish(*span) for span in np.column_stack([first, stop, lows, highs])[keep].tolist()]
    return Mentions(first[keep], stop[keep], np.arange(len(dishes)), dishes)

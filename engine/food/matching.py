"""Finding the vocabulary in tokens, all texts at once.

Every form found is a *unit*. Neighbouring units join into one mention: modifiers, then foods, then tails, as in
"spicy | tuna | poke | bowl". Context rules then drop the mentions that mean something else.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.food import context
from engine.food.context import Indices, Mask
from engine.food.naming import Dish, name_dish
from engine.food.vocabulary import CUES, FOODS, Form, Role, listed_forms
from engine.text.phrases import Matches, PhraseMatcher
from engine.text.tokens import Tokens, tokenize

MOST_UNITS = 6  # a longer run is a list without commas
_HASH_BASE = np.uint64(0x9E3779B97F4A7C15)


class Mentions(NamedTuple):
    """Mention i is `dishes[dish[i]]`, at tokens `first[i]:stop[i]`."""

    first: Indices
    stop: Indices
    dish: Indices
    dishes: list[Dish]


class FoodMatcher:
    """Matches `forms`; of two that are written alike, the earlier. The `venues` hold no dishes."""

    def __init__(self, forms: Sequence[Form], *, venues: Sequence[str] = ()) -> None:
        self.forms = forms
        self._phrases = PhraseMatcher([form.written for form in forms])
        self._venues = PhraseMatcher(venues) if venues else None
        roles = np.array([form.entry.role.value for form in forms], str)
        self._food = np.isin(roles, list(FOODS))
        self._name = lru_cache(100_000)(lambda *run: name_dish([forms[form].entry for form in run]))
        self.not_food, self._tail, self._link = (roles == role for role in (Role.NOT_FOOD, Role.TAIL, Role.LINK))
        self._ambiguous = np.array([form.ambiguous for form in forms], bool)
        self._alone_only = np.array([form.entry.name in CUES["alone_only"] for form in forms], bool)
        self._ends_name = np.array([form.plural for form in forms], bool) & np.isin(roles, [Role.DISH, Role.DRINK])

    def units(self, tokens: Tokens) -> Matches:
        """Every form in the tokens, whatever its context."""
        return self._phrases.find(tokens)

    def find(self, tokens: Tokens, taken: Mask | None = None, units: Matches | None = None) -> Mentions:
        """No mention starts at a `taken` token. A caller that has the `units` already may pass them."""
        units, heads, sizes = self._runs(tokens, self.units(tokens) if units is None else units, taken)

        # Name each distinct run of forms once.
        places = np.arange(sizes.sum()) - np.repeat(starts := np.cumsum(sizes) - sizes, sizes)
        members = (units.phrase[np.repeat(heads, sizes) + places] + 1).astype(np.uint64)
        hashes = np.add.reduceat(members * _HASH_BASE ** places.astype(np.uint64), starts)
        _, example, dish = np.unique(hashes, return_index=True, return_inverse=True)
        forms, runs = units.phrase.tolist(), np.column_stack([heads, heads + sizes])[example].tolist()
        dishes = [self._name(*forms[first:stop]) for first, stop in runs]
        return Mentions(units.first[heads], units.stop[heads + sizes - 1], dish, dishes)

    def in_mentions(self, tokens: Tokens) -> Mask:
        """The tokens of what `find` gives, without the work of naming it."""
        units, heads, sizes = self._runs(tokens, self.units(tokens))
        return covered(len(tokens), units.first[heads], units.stop[heads + sizes - 1])

    def read_names(self, names: Sequence[str]) -> pd.DataFrame:
        """The last dish in each name, by position in `names`: dish, and whether it is the `whole` name."""
        tokens = tokenize(f"the {name} was" for name in names)  # a frame in which ambiguous words count
        found = self.find(tokens)
        text = tokens.text_index[found.first]
        whole = (found.first == tokens.offsets[text] + 1) & (found.stop == tokens.offsets[text + 1] - 1)
        dishes = pd.Series([found.dishes[dish] for dish in found.dish], text, object)
        return pd.DataFrame({"dish": dishes, "whole": whole}).groupby(level=0).tail(1)

    def _runs(self, tokens: Tokens, units: Matches, taken: Mask | None = None) -> tuple[Matches, Indices, Indices]:
        """The units that can be part of a name, and each mention's first unit and number of units."""
        units = units if taken is None else _select(units, ~taken[units.first])
        units = self._trimmed(tokens, self._usable(tokens, units)) if len(units.first) else units
        if not len(units.first):
            return units, units.first, units.first
        heads = np.flatnonzero(~self._joined(tokens, units))
        sizes = np.diff(heads, append=len(units.first))
        first, stop = units.first[heads], units.stop[heads + sizes - 1]
        sure = (sizes > 1) | ~self._ambiguous[units.phrase[heads]]
        keep = ~(context.everyday_sense(tokens, first, stop, sure) | context.proper_name(tokens, first, stop))
        keep &= sizes <= MOST_UNITS
        return units, heads[keep], sizes[keep]

    def _usable(self, tokens: Tokens, units: Matches) -> Matches:
        """Without figures of speech, venues' names, and words such as "appetizer" beside a food."""
        keep = ~self.not_food[units.phrase]
        if self._venues:
            names = self._venues.find(tokens)
            as_name = context.written_as_name(tokens, names.first, names.stop)
            keep &= ~covered(len(tokens), names.first[as_name], names.stop[as_name])[units.first]
        units = _select(units, keep)
        touching, food = _touching(tokens, units), self._food[units.phrase]
        beside_food = (touching & np.roll(food, 1)) | np.roll(touching & food, -1)
        return _select(units, ~(self._alone_only[units.phrase] & beside_food))

    def _joined(self, tokens: Tokens, units: Matches) -> Mask:
        """Whether each unit continues the name before it. A plural dish ends one: "burgers fries" are two."""
        form = units.phrase
        new_food = self._food[form] & np.roll(self._ends_name[form], 1) & (units.stop - units.first == 1)
        return _touching(tokens, units) & ~new_food

    def _trimmed(self, tokens: Tokens, units: Matches) -> Matches:
        """Only foods, modifiers with a food to come, tails with a food before, and links with both."""
        run = np.cumsum(~self._joined(tokens, units))
        food, tail, link = (flag[units.phrase] for flag in (self._food, self._tail, self._link))
        food_before = np.maximum.accumulate(np.where(food, run, 0)) == run
        food_after = np.minimum.accumulate(np.where(food, run, len(run) + 1)[::-1])[::-1] == run
        keep = np.select([tail, link], [food_before, food_before & food_after], food_after)
        units = _select(units, keep)
        # Dropping a unit can cut a modifier off from its food, as in "hot bowl noodles".
        return units if keep.all() else self._trimmed(tokens, units)


@cache
def listed_matcher() -> FoodMatcher:
    return FoodMatcher(listed_forms())


def covered(n_tokens: int, first: Indices, stop: Indices) -> Mask:
    """Which tokens lie inside a span."""
    sizes, inside = stop - first, np.zeros(n_tokens, bool)
    inside[np.arange(sizes.sum()) + np.repeat(stop - np.cumsum(sizes), sizes)] = True
    return inside


def _touching(tokens: Tokens, units: Matches) -> Mask:
    """Whether each unit follows the one before in the same clause, at once or after a hyphen."""
    gap = units.first - np.roll(units.stop, 1)
    before = units.first - 1
    hyphen = tokens.isin(["-"], before) & (tokens.ends[before] == tokens.starts[units.first])
    hyphen &= tokens.breaks[before] == 0
    return (tokens.breaks[units.first] == 0) & ((gap == 0) | ((gap == 1) & hyphen))


def _select(units: Matches, keep: Mask) -> Matches:
    return Matches(units.first[keep], units.stop[keep], units.phrase[keep])

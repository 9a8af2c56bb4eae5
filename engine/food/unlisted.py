"""Dishes in a language that has no full vocabulary: the reader finds them, and a few rules name and group them.

A language's `food.toml` lists some heads of names by role, written as in `en/food/dish.txt`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import Self

import numpy as np
import pandas as pd

from engine.food.context import Indices, Mask
from engine.food.matching import covered
from engine.food.naming import Dish
from engine.food.spelling import tidy
from engine.food.vocabulary import FOODS, Entry, Role, listed_forms, read_entries
from engine.food.votes import Votes
from engine.reader.dishes import DishReading
from engine.text.lang import Language, language, word_lists
from engine.text.tokens import Tokens

BELIEVED = 0.4  # the mean of a word's probability here and its share elsewhere, from which it is a dish
POSSIBLE = 0.1  # a word with a lower probability is none, whatever its share
LISTED_SHARE, LEAST_SHARE = 0.9, 0.2
LINKED = 0.25  # the probability from which a stop word joins two words into one name: "fruits de mer"
FEWEST_USES = 3  # for a word to have a share, and for a name to be a family
VENUE_DOUBT = 0.7  # a word of a restaurant's name with a lower share is no dish when it stands alone
USUAL_SPELLING = 0.25  # the shortest spelling with this much of the commonest one's uses names a dish
LONGEST_NAME = 8  # tokens
SHORTEST_HEAD = 3  # letters of a compound's head, in an alphabet

Key = tuple[str, ...]  # the stems of a name's words, without stop words


@dataclass(frozen=True, eq=False)
class UnlistedDishes:
    """What a corpus taught of the dishes in one language. Names are keyed by their stems, run together."""

    code: str
    shares: dict[str, float] = field(default_factory=dict)  # a stem's mean probability of being part of a dish
    names: dict[str, str] = field(default_factory=dict)
    families: list[str] = field(default_factory=list)  # the keys of the names that others may be grouped under
    refused: list[str] = field(default_factory=list)

    @classmethod
    def fit(cls, code: str, tokens: Tokens, reading: DishReading, taken: Mask, venue_words: Iterable[str]) -> Self:
        """Learn from texts that are all in this language. The `taken` tokens are no dishes."""
        in_dish = np.where(taken, 0, reading.in_dish)
        numbers, stems = pd.factorize(pd.Index([_stem(code, word) for word in tokens.vocabulary]), sort=True)
        words = pd.Series(in_dish[~taken]).groupby(numbers[tokens.ids[~taken]]).agg(["mean", "max", "size"])
        words.index = stems[words.index]
        shares = words["mean"][(words["size"] >= FEWEST_USES) & (words["max"] >= POSSIBLE)].astype(float).round(2)
        doubted = {_stem(code, word) for word in venue_words} & set(shares.index[shares < VENUE_DOUBT])
        refused = sorted(doubted - set(_listed(code)))

        spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        found = cls(code, shares.to_dict()).spans(tokens, reading, taken)
        for written, uses in found["written"].value_counts().items():
            spellings["".join(_key(code, str(written)))][str(written).replace("-", " ")] += uses
        names = {key: _usual(counts) for key, counts in spellings.items()}
        families = [key for key, counts in spellings.items() if counts.total() >= FEWEST_USES and " " not in names[key]]
        return cls(code, shares.to_dict(), names, sorted(set(families) - set(refused)), refused)

    def spans(self, tokens: Tokens, reading: DishReading, taken: Mask) -> pd.DataFrame:
        """A row per possible dish: the tokens `first` to `after`, the characters `start` to `stop`, and `written`."""
        votes = Votes.of(tokens, reading)
        if self._language.unspaced:
            free = ~taken[votes.first]
            first, after = votes.first[free], votes.stop[free]
            start, stop = (reading.dishes[edge].to_numpy()[free] for edge in ("start", "end"))
        else:
            first, after = self._believed(tokens, votes, taken)
            start, stop = tokens.starts[first], tokens.ends[after - 1]
        spans = np.column_stack([tokens.text_index[first], start, stop]).tolist()
        trimmed = [self._trimmed(tokens.texts[text], start, stop) for text, start, stop in spans]
        found = pd.DataFrame(trimmed, columns=["start", "stop", "written"]).astype({"start": "int32", "stop": "int32"})
        return found.assign(first=first, after=after)

    def dish(self, written: str) -> Dish | None:
        """None for a word that is too general, or names a restaurant."""
        key = _key(self.code, written)
        whole = "".join(key)
        listed = _listed(self.code).get(whole)
        if not key or whole in self.refused or (listed and listed.role == Role.NOT_FOOD):
            return None
        name = listed.name if listed else self.names.get(whole) or written.replace("-", " ")
        head = listed or self._head(key, name)
        if head.role == Role.NOT_FOOD:  # a "Weinkarte" is no wine, but an "assiette de saumon" is a dish
            return None if self._language.compounds else Dish(name, name, Role.DISH)
        general = head.role == Role.COURSE and head.name != name  # "dessert au chocolat" can be ordered
        return Dish(name, head.family, Role.DISH if general else head.role)

    def key(self, name: str) -> str:
        return "".join(_key(self.code, name))

    @property
    def _language(self) -> Language:
        return language(self.code)

    @cached_property
    def _families(self) -> set[str]:
        return set(self.families)

    def _believed(self, tokens: Tokens, votes: Votes, taken: Mask) -> tuple[Indices, Indices]:
        """The reader's names that hold a word that the corpus bears out, and such words beside them or alone."""
        content = tokens.isin([word for word in tokens.vocabulary if _is_content(self.code, word)]) & ~taken
        asked = [tokens.vocabulary[at] for at in np.unique(tokens.ids[content & (votes.in_dish >= POSSIBLE)])]
        share = tokens.lookup({word: self._share(word) for word in asked}, np.nan, float)
        belief = np.where(np.isnan(share), votes.in_dish - POSSIBLE, (votes.in_dish + share) / 2)
        believed = content & (votes.in_dish >= POSSIBLE) & (belief >= BELIEVED) & ~(share < LEAST_SHARE)

        name = votes.name
        inside = believed | (covered(len(tokens), votes.first, votes.stop) & ~taken)
        inside |= np.roll(inside, 1) & np.roll(inside, -1) & ~content & tokens.is_word & (votes.in_dish >= LINKED)
        new_name = (name >= 0) & (np.roll(name, 1) >= 0) & (name != np.roll(name, 1))
        run = np.cumsum(inside & (~np.roll(inside, 1) | new_name | (tokens.breaks > 0)))
        words = np.flatnonzero(inside & content & np.isin(run, run[believed]))
        first, last = words[np.diff(run[words], prepend=-1) > 0], words[np.diff(run[words], append=len(run) + 1) > 0]
        short = last - first < LONGEST_NAME
        return first[short], last[short] + 1

    def _share(self, word: str) -> float:
        stem = _stem(self.code, word)
        listed = _listed(self.code).get(stem)
        return LISTED_SHARE if listed and listed.role in FOODS else self.shares.get(stem, np.nan)

    def _trimmed(self, text: str, start: int, stop: int) -> tuple[int, int, str]:
        """Without an elided article before it, or a particle after it."""
        article, apostrophe, _ = tidy(text[start:stop]).partition("'")
        start += len(article) + 1 if apostrophe and article in self._language.elisions else 0
        last = "".join(_words(text[start:stop].lower())[-1:])
        plain = self._language.plain(last)
        stop -= len(last) - len(plain) if last.startswith(plain) else 0
        return start, stop, tidy(text[start:stop])

    def _head(self, key: Key, name: str) -> Entry:
        """What gives a name its family and role: a listed phrase or word, else a word that names a dish by itself."""
        sizes = range(len(key), 0, -1)
        heads = ["".join(key[:size] if self._language.head_first else key[-size:]) for size in sizes]
        word, last = heads[-1], name.rpartition(" ")[2]
        if self._language.compounds:
            heads += [word[cut:] for cut in range(1, len(word) + 1 - (SHORTEST_HEAD if word.isascii() else 1))]
        if role := _borrowed().get(name):
            return Entry(name, name, role, ())
        if listed := next(filter(None, map(_listed(self.code).get, heads)), None):
            return listed
        if _borrowed().get(last) == Role.DRINK and _borrowed().get(name.partition(" ")[0]) != Role.DISH:
            return Entry(last, last, Role.DRINK, ())
        family = next((self.names[head] for head in reversed(heads) if len(head) > 1 and head in self._families), name)
        return Entry(family, family, _borrowed().get(family, Role.DISH), ())


@cache
def _entries(code: str) -> list[Entry]:
    lists = word_lists(code, "food")
    return [entry for role, names in lists.items() for entry in read_entries([tidy(names)], Role(role))]


@cache
def _listed(code: str) -> dict[str, Entry]:
    entries = _entries(code)
    return {"".join(_stems(code, spelling)): entry for entry in entries for spelling in entry.spellings}


@cache
def _borrowed() -> dict[str, Role]:
    """The roles of English words, many of which every language uses: "cocktail", "ketchup"."""
    forms = (form for form in reversed(listed_forms()) if form.entry.role in FOODS and not form.ambiguous)
    return {form.written: form.entry.role for form in forms if isinstance(form.written, str)}


@lru_cache(maxsize=100_000)
def _stem(code: str, word: str) -> str:
    return language(code).stem(word)


@lru_cache(maxsize=100_000)
def _is_content(code: str, word: str) -> bool:
    """A stop word counts if it is a listed food: Indonesian "tahu" is both "to know" and tofu."""
    return word[0].isalpha() and (not language(code).is_stop_word(word) or word in _spellings(code))


@cache
def _spellings(code: str) -> frozenset[str]:
    return frozenset(spelling for entry in _entries(code) for spelling in entry.spellings)


def _words(written: str) -> Sequence[str]:
    return written.replace("-", " ").split()


@lru_cache(maxsize=100_000)
def _key(code: str, written: str) -> Key:
    """The stems of a name, with each listed word under its first spelling."""
    heads = ((stem, _listed(code).get(stem)) for stem in _stems(code, written))
    return tuple(_stem(code, head.name) if head and " " not in head.name else stem for stem, head in heads)


def _stems(code: str, written: str) -> Key:
    words = _words(written)
    kept = [
        word
        for word in words
        if word[0].isalnum() and (word in _spellings(code) or not language(code).is_stop_word(word))
    ]
    return tuple(_stem(code, word) for word in kept or words)


def _usual(spellings: Counter[str]) -> str:
    most = max(spellings.values())
    usual = (spelling for spelling, uses in spellings.items() if uses >= USUAL_SPELLING * most)
    return min(usual, key=lambda spelling: (len(spelling), -spellings[spelling], spelling))

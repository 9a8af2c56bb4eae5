"""The dishes of one corpus: the vocabulary, what was discovered there, and the analyst's edits."""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from engine.food import edits as dish_edits
from engine.food.chinese import discover_chinese
from engine.food.discovery import discover
from engine.food.edits import DishEdits
from engine.food.matching import FoodMatcher, covered
from engine.food.recogniser import ordinary_words
from engine.food.settings import FoodSettings
from engine.food.vocabulary import FOODS, Entry, Role, forms_of, listed_entries, listed_forms
from engine.sentiment.model import SentimentModel
from engine.text.tokens import Tokens, tokenize

_MODEL_FILE, _WORDS_FILE = "dishes.json", "dish_words.json"
_TEXT_COLUMNS = ["dish", "family", "kind", "role"]


class FoodModel:
    """Finds and names dishes. `venues` are the venues' names that hold a food word."""

    def __init__(
        self, discovered: Sequence[Entry] = (), venues: Sequence[str] = (), edits: DishEdits | None = None
    ) -> None:
        self.discovered, self.venues, self.edits = list(discovered), list(venues), edits or {}

    @classmethod
    def fit(cls, tokens: Tokens, *, venues: Iterable[str] = (), settings: FoodSettings | None = None) -> Self:
        names = sorted(set(venues))
        model = cls().extended(tokens, venue_words=set(tokenize(names).vocabulary), settings=settings)
        # A venue called "Pad Thai" cannot be told from the dish, and the dish is the likelier.
        read = model.matcher.read_names(names)
        return cls(model.discovered, [names[index] for index in read.index[~read["whole"]]])

    def extended(
        self, tokens: Tokens, *, venue_words: Iterable[str] = (), settings: FoodSettings | None = None
    ) -> Self:
        """This model, with the dishes that `tokens` add to it."""
        max_words = (settings or FoodSettings()).recogniser_words
        english = discover(tokens, self.matcher, max_words=max_words, venue_words=set(venue_words))
        return type(self)(
            [*self.discovered, *english, *discover_chinese(tokens, self.matcher)], self.venues, self.edits
        )

    @property
    def new_names(self) -> list[str]:
        """The discovered dishes, without the misspellings of listed ones."""
        return sorted({entry.name for entry in self.discovered} - {entry.name for entry in listed_entries()})

    @cached_property
    def matcher(self) -> FoodMatcher:
        rejected = {name for name, edit in self.edits.items() if edit["action"] == "reject"}
        forms = [*listed_forms(), *forms_of([entry for entry in self.discovered if entry.name not in rejected])]
        if any(edit["action"] == "add" for edit in self.edits.values()):
            forms = dish_edits.added_forms(self.edits, FoodMatcher(forms), ordinary_words()) + forms
        return FoodMatcher(forms, venues=self.venues)

    def find(self, tokens: Tokens, sentiment: SentimentModel) -> pd.DataFrame:
        """A row per mention: text_index, start and stop (characters), dish, family, kind, role and sentiment."""
        found = self.matcher.find(tokens)
        dishes = dish_edits.corrected(found.dishes, self.edits, self.matcher)
        keep = np.array([dish is not None for dish in dishes], bool)[found.dish]
        first, stop = found.first[keep], found.stop[keep]
        named = [(dish.name, dish.family, dish.kind, dish.role.value) if dish else ("",) * 4 for dish in dishes]
        mentions = pd.DataFrame(named, columns=_TEXT_COLUMNS, dtype="str").take(found.dish[keep])
        places = {"text_index": tokens.text_index[first], "start": tokens.starts[first], "stop": tokens.ends[stop - 1]}
        scores = sentiment.score_spans(tokens, first, stop) if len(first) else ()
        return pd.DataFrame(places).join(mentions.reset_index(drop=True)).assign(sentiment=np.array(scores, np.float32))

    def words_in(self, tokens: Tokens) -> set[str]:
        """Words that name dishes: the one-word forms, and the words mostly met inside a name ("pad", "fried")."""
        found = self.matcher.find(tokens)
        specific = np.array([dish.role != Role.COURSE for dish in found.dishes], bool)[found.dish]
        inside = covered(len(tokens), found.first[specific], found.stop[specific])
        mostly = np.bincount(tokens.ids, 2 * inside - 1, len(tokens.vocabulary)) > 0
        forms = (form for form in self.matcher.forms if form.entry.role in FOODS - {Role.COURSE} and not form.ambiguous)
        single = {form.written for form in forms if isinstance(form.written, str) and form.written.isalpha()}
        return single | {tokens.vocabulary[index] for index in np.flatnonzero(mostly)}

    def save(self, folder: Path, sample: Tokens) -> None:
        """Store the model without its edits, and the words that name dishes in `sample`."""
        stored = {"discovered": [entry._asdict() for entry in self.discovered], "venues": self.venues}
        (folder / _MODEL_FILE).write_text(json.dumps(stored), encoding="utf-8")
        (folder / _WORDS_FILE).write_text(json.dumps(sorted(self.words_in(sample))), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path, edits: DishEdits | None = None) -> Self:
        stored = json.loads((folder / _MODEL_FILE).read_text(encoding="utf-8"))
        entries = [Entry(e["name"], e["family"], Role(e["role"]), tuple(e["spellings"])) for e in stored["discovered"]]
        return cls(entries, stored["venues"], edits)


def dish_words(model_folder: Path) -> set[str]:
    """The lower-case tokens that name dishes, which topics keep out of their vocabulary."""
    return set(json.loads((model_folder / _WORDS_FILE).read_text(encoding="utf-8")))

"""The dishes of one corpus: the vocabulary, what was discovered there, and the analyst's edits."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from engine.food import edits as dish_edits
from engine.food.discovery import discover
from engine.food.edits import DishEdits
from engine.food.matching import FoodMatcher, covered, listed_matcher
from engine.food.recogniser import ordinary_words
from engine.food.settings import FoodSettings
from engine.food.spelling import is_chinese, tidy
from engine.food.vocabulary import CUES, FOODS, Entry, Role, forms_of, listed_forms
from engine.reader.dishes import DishReading
from engine.reader.reading import span_sentiment
from engine.text.tokens import Tokens, tokenize

_MODEL_FILE, _WORDS_FILE = "dishes.json", "dish_words.json"
_TEXT_COLUMNS = ["dish", "family", "kind", "role"]


class FoodModel:
    """Finds and names dishes. `venues` are restaurants' names, in which a food word is no dish."""

    def __init__(
        self, discovered: Sequence[Entry] = (), venues: Sequence[str] = (), edits: DishEdits | None = None
    ) -> None:
        self.discovered, self.venues, self.edits = list(discovered), list(venues), edits or {}

    @classmethod
    def fit(cls, tokens: Tokens, *, venues: Iterable[str] = (), settings: FoodSettings | None = None) -> Self:
        """Discover the dishes in `tokens`. `venues` are the names of the corpus' restaurants."""
        return cls(venues=sorted(set(venues))).extended(tokens, settings=settings)

    def extended(self, tokens: Tokens, *, settings: FoodSettings | None = None) -> Self:
        """This model, with the dishes that `tokens` add to it."""
        max_words = (settings or FoodSettings()).recogniser_words
        stems = {word.removesuffix("'s") for word in tokenize(self.venues).vocabulary}
        venue_words = {stem + ending for stem in stems for ending in ("", "s", "'s")}
        new = discover(tokens, self.matcher, max_words=max_words, venue_words=venue_words)
        return type(self)([*self.discovered, *new], self.venues, self.edits)

    @property
    def new_names(self) -> list[str]:
        """The discovered names that the vocabulary alone would not find whole."""
        names = sorted({entry.name for entry in self.discovered})
        whole = listed_matcher().read_names(names)["whole"]
        return [name for index, name in enumerate(names) if not whole.get(index)]

    @cached_property
    def matcher(self) -> FoodMatcher:
        rejected = {name for name, edit in self.edits.items() if edit["action"] == "reject"}
        forms = [*listed_forms(), *forms_of([entry for entry in self.discovered if entry.name not in rejected])]
        if any(edit["action"] == "add" for edit in self.edits.values()):
            forms = dish_edits.added_forms(self.edits, FoodMatcher(forms), ordinary_words()) + forms
        return FoodMatcher(forms, venues=_misleading(self.venues, edits=self.edits))

    def find(self, tokens: Tokens, reading: DishReading) -> pd.DataFrame:
        """A row per mention: text_index, start and stop (characters), dish, family, kind, role and sentiment."""
        found = self.matcher.find(tokens)
        dishes = dish_edits.corrected(found.dishes, self.edits, self.matcher)
        keep = np.array([dish is not None for dish in dishes], bool)[found.dish]
        first, stop = found.first[keep], found.stop[keep]
        named = [(dish.name, dish.family, dish.kind, dish.role.value) if dish else ("",) * 4 for dish in dishes]
        mentions = pd.DataFrame(named, columns=_TEXT_COLUMNS, dtype="str").take(found.dish[keep])
        places = {"text_index": tokens.text_index[first], "start": tokens.starts[first], "stop": tokens.ends[stop - 1]}
        scores = span_sentiment(reading.token_opinions, first, stop) if len(first) else ()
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

    @staticmethod
    def load(folder: Path, edits: DishEdits | None = None) -> "FoodModel":
        return _parsed((folder / _MODEL_FILE).read_text(encoding="utf-8"), json.dumps(edits))


@lru_cache(maxsize=4)  # so that a worker builds the matcher once, not for every batch
def _parsed(model: str, edits: str) -> FoodModel:
    stored = json.loads(model)
    entries = [Entry(e["name"], e["family"], Role(e["role"]), tuple(e["spellings"])) for e in stored["discovered"]]
    return FoodModel(entries, stored["venues"], json.loads(edits))


def _misleading(venues: Sequence[str], *, edits: DishEdits) -> list[str]:
    """The venues' names that are more than a dish. "The Taco" or "Pad Thai" is likelier to mean the food."""
    opening = re.compile(rf"^(?:(?:{'|'.join(CUES['function_words'].split())}) )+")
    names = sorted({opening.sub("", tidy(name)) for name in venues} - {""} - set(edits))
    whole = listed_matcher().read_names(names)["whole"]
    return [name for index, name in enumerate(names) if not whole.get(index) and (" " in name or is_chinese(name))]


def dish_words(model_folder: Path) -> set[str]:
    """The lower-case tokens that name dishes, which topics keep out of their vocabulary."""
    return set(json.loads((model_folder / _WORDS_FILE).read_text(encoding="utf-8")))

"""The dishes of one corpus: the vocabulary, what was learned there, and the analyst's edits."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.food import context
from engine.food import edits as dish_edits
from engine.food.context import Indices, Mask
from engine.food.discovery import discover
from engine.food.edits import DishEdits
from engine.food.matching import FoodMatcher, Mentions, covered, listed_matcher
from engine.food.naming import Dish
from engine.food.restaurant_names import in_restaurant_name, restaurant_names
from engine.food.spelling import is_chinese, tidy
from engine.food.unlisted import UnlistedDishes
from engine.food.unmatched import unmatched_names
from engine.food.vocabulary import FOODS, Entry, Role, cue, forms_of, listed_forms
from engine.food.votes import Votes
from engine.reader.dishes import DishReading
from engine.reader.reading import span_sentiment
from engine.text.lang import LISTED_LANGUAGES, language
from engine.text.phrases import PhraseMatcher
from engine.text.tokens import Tokens, tokenize

# A match of the vocabulary is dropped if the reader gives none of its words this probability of being a dish.
DOUBTED, DOUBTED_BESIDE_A_NAME = 0.04, 0.5

_MODEL_FILE, _WORDS_FILE = "dishes.json", "dish_words.json"
_NAME_COLUMNS = ["dish", "family", "kind", "role"]


class ReadTexts(NamedTuple):
    """Texts with what the reader found in them, and the language of each."""

    tokens: Tokens
    reading: DishReading
    languages: NDArray[np.str_]

    def take(self, chosen: Indices) -> "ReadTexts":
        if len(chosen) == self.tokens.n_texts:
            return self
        return ReadTexts(self.tokens.take(chosen), self.reading.take(chosen), self.languages[chosen])

    def by_language(self) -> Iterator[tuple[str, Indices, "ReadTexts"]]:
        """Each language with the positions of its texts. Those of the vocabulary come as one, under ""."""
        groups = np.where(np.isin(self.languages, LISTED_LANGUAGES), "", self.languages)
        for code in np.unique(groups).tolist():
            chosen = np.flatnonzero(groups == code)
            yield code, chosen, self.take(chosen)


@dataclass(frozen=True, eq=False)
class FoodModel:
    """Finds and names dishes. A food word is no dish inside a name in `venues`, or one that was learned."""

    discovered: Sequence[Entry] = ()
    venues: Sequence[str] = ()
    edits: DishEdits = field(default_factory=dict)
    restaurants: Sequence[Sequence[str]] = ()  # names as guests write them, in tokens
    unlisted: Mapping[str, UnlistedDishes] = field(default_factory=dict)  # by language

    @classmethod
    def fit(cls, texts: ReadTexts, *, venues: Iterable[str] = ()) -> Self:
        """Learn the dishes in `texts`. `venues` are the names of the corpus' restaurants."""
        names, votes = sorted(set(venues)), Votes.of(texts.tokens, texts.reading)
        foods = listed_matcher().in_mentions(texts.tokens) | (votes.name >= 0)
        return cls(venues=names, restaurants=restaurant_names(texts.tokens, votes, foods, names)).extended(texts)

    def extended(self, texts: ReadTexts) -> Self:
        """This model, with the dishes and the languages that `texts` add to it."""
        stems = {word.removesuffix("'s") for word in tokenize(self.venues).vocabulary}
        venue_words = {stem + ending for stem in stems for ending in ("", "s", "'s")}
        discovered, unlisted = list(self.discovered), dict(self.unlisted)
        for code, _, (tokens, reading, _) in texts.by_language():
            if not code:
                discovered += discover(tokens, Votes.of(tokens, reading), self.matcher, venue_words=venue_words)
            elif code not in unlisted and len(tokens):
                unlisted[code] = UnlistedDishes.fit(code, tokens, reading, self._in_restaurant_name(tokens), stems)
        return replace(self, discovered=discovered, unlisted=unlisted)

    @property
    def new_names(self) -> list[str]:
        """The learned names that the vocabulary alone would not find whole."""
        names = sorted({entry.name for entry in self.discovered})
        whole = listed_matcher().read_names(names)["whole"]
        others = [name for known in self.unlisted.values() for name in known.names.values()]
        return [name for index, name in enumerate(names) if not whole.get(index)] + others

    @cached_property
    def matcher(self) -> FoodMatcher:
        rejected = {name for name, edit in self.edits.items() if edit["action"] == "reject"}
        forms = [*listed_forms(), *forms_of([entry for entry in self.discovered if entry.name not in rejected])]
        if self._added:
            forms = dish_edits.added_forms(self.edits, FoodMatcher(forms)) + forms
        return FoodMatcher(forms, venues=_misleading(self.venues, edits=self.edits))

    def find(self, texts: ReadTexts) -> pd.DataFrame:
        """A row per mention: text_index, start and stop (characters), dish, family, kind, role and sentiment."""
        return self.corrected(self.find_unmerged(texts))

    def find_unmerged(self, texts: ReadTexts) -> pd.DataFrame:
        """The mentions before merges and rejections. They depend only on the `matching_edits`."""
        parts = [_NO_MENTIONS]
        for code, chosen, part in texts.by_language():
            if len(found := self._mentions(code, part)):
                first, after = found["first"].to_numpy(), found["after"].to_numpy()
                columns = {
                    "text_index": chosen[part.tokens.text_index[first]],
                    **_named(found["dish"]),
                    "sentiment": span_sentiment(part.reading.token_opinions, first, after),
                }
                parts.append(found.assign(**columns)[_NO_MENTIONS.columns].astype(_NO_MENTIONS.dtypes))
        return pd.concat(parts).sort_values(["text_index", "start"], ignore_index=True)

    def corrected(self, mentions: pd.DataFrame) -> pd.DataFrame:
        """Mentions after the analyst's merges and rejections."""
        if self._added == self.edits or mentions.empty:
            return mentions
        which, names = pd.MultiIndex.from_frame(mentions[["dish", "family", "role"]]).factorize()
        found = [Dish(name, family, Role(role)) for name, family, role in names]
        dishes = dish_edits.corrected(found, self.edits, self.matcher)
        named = _named(pd.Series(dishes, dtype=object)).take(which).set_index(mentions.index)
        return mentions.assign(**named).dropna(subset="dish", ignore_index=True)

    @property
    def matching_edits(self) -> DishEdits:
        """The edits that change where a mention starts or ends."""
        learned = {entry.name for entry in self.discovered}
        rejected = {name: edit for name, edit in self.edits.items() if edit["action"] == "reject" and name in learned}
        return {**self._added, **rejected}

    def words_in(self, texts: ReadTexts) -> set[str]:
        """Words that name dishes: the one-word forms, and the words mostly met inside a name ("pad", "fried")."""
        forms = (form for form in self.matcher.forms if form.entry.role in FOODS - {Role.COURSE} and not form.ambiguous)
        words = {form.written for form in forms if isinstance(form.written, str) and form.written.isalpha()}
        for code, _, part in texts.by_language():
            tokens, found = part.tokens, self._mentions(code, part)
            found = found[np.array([dish.role != Role.COURSE for dish in found["dish"]], bool)]
            inside = covered(len(tokens), found["first"].to_numpy(int), found["after"].to_numpy(int))
            uses = [np.bincount(ids, minlength=len(tokens.vocabulary)) for ids in (tokens.ids[inside], tokens.ids)]
            mostly = 2 * uses[0] > uses[1]
            words |= {language(code or "en").plain(tokens.vocabulary[index]) for index in np.flatnonzero(mostly)}
        return words

    def save(self, folder: Path, sample: ReadTexts) -> None:
        """Store the model without its edits, and the words that name dishes in `sample`."""
        stored = {
            "discovered": [entry._asdict() for entry in self.discovered],
            "venues": self.venues,
            "restaurants": self.restaurants,
            "unlisted": [asdict(known) for known in self.unlisted.values()],
        }
        (folder / _MODEL_FILE).write_text(json.dumps(stored), encoding="utf-8")
        (folder / _WORDS_FILE).write_text(json.dumps(sorted(self.words_in(sample))), encoding="utf-8")

    @staticmethod
    def load(folder: Path, edits: DishEdits | None = None) -> "FoodModel":
        return _parsed((folder / _MODEL_FILE).read_text(encoding="utf-8"), json.dumps(edits or {}))

    @cached_property
    def _added(self) -> DishEdits:
        return dish_edits.additions(self.edits)

    @cached_property
    def _restaurant_matcher(self) -> PhraseMatcher:
        """An analyst who adds "duck and waffle" as a dish knows better."""
        return PhraseMatcher([name for name in self.restaurants if " ".join(name) not in self._added])

    def _in_restaurant_name(self, tokens: Tokens) -> Mask:
        return in_restaurant_name(tokens, self._restaurant_matcher)

    def _mentions(self, code: str, texts: ReadTexts) -> pd.DataFrame:
        """A `Dish` in `dish`, at the tokens `first` to `after` and the characters `start` to `stop`."""
        tokens, taken = texts.tokens, self._in_restaurant_name(texts.tokens)
        if not code:
            votes, units = Votes.of(tokens, texts.reading), self.matcher.units(tokens)
            matched = self.matcher.find(tokens, taken, units)
            found = _table(tokens, matched)
            first, after = found["first"].to_numpy(), found["after"].to_numpy()
            least = np.where(context.beside_a_name(tokens, first, after), DOUBTED_BESIDE_A_NAME, DOUBTED)
            believed = votes.strongest(first, after) >= least
            # The reader was taught that "Thai food" is no dish, and knows nothing of what the analyst added.
            trusted = {form.entry.name for form in self._added_matcher.forms}
            exempt = [dish.role == Role.COURSE or dish.name in trusted for dish in matched.dishes]
            others = unmatched_names(tokens, votes, self.matcher, units, taken | covered(len(tokens), first, after))
            return pd.concat(
                [found[believed | np.array(exempt, bool)[matched.dish]], _table(tokens, others)], ignore_index=True
            )
        added = _table(tokens, self._added_matcher.find(tokens, taken))
        taken |= covered(len(tokens), added["first"].to_numpy(), added["after"].to_numpy())
        known = self.unlisted.get(code) or UnlistedDishes(code)
        found = known.spans(tokens, texts.reading, taken)
        own = {known.key(form.entry.name): Dish(*form.entry[:3]) for form in self._added_matcher.forms}
        dishes = {written: own.get(known.key(written)) or known.dish(written) for written in set(found["written"])}
        found["dish"] = pd.Series([dishes[written] for written in found["written"]], found.index, object)
        return pd.concat([added, found[added.columns].dropna()], ignore_index=True)

    @cached_property
    def _added_matcher(self) -> FoodMatcher:
        forms = dish_edits.added_forms(self.edits, listed_matcher()) if self._added else []
        return FoodMatcher([form._replace(ambiguous=False) for form in forms])


_NO_MENTIONS = pd.DataFrame(columns=["text_index", "start", "stop", *_NAME_COLUMNS, "sentiment"]).astype(
    dict.fromkeys(["text_index", "start", "stop"], "int32") | dict.fromkeys(_NAME_COLUMNS, "str") | {"sentiment": "f"}
)


def _named(dishes: pd.Series) -> pd.DataFrame:
    """The `_NAME_COLUMNS` of each `Dish`, null for None. Mentions are many, and dishes few."""
    which, distinct = pd.factorize(dishes)
    rows = [(dish.name, dish.family, dish.kind, dish.role.value) for dish in distinct]
    return pd.DataFrame([*rows, (None,) * 4], columns=_NAME_COLUMNS, dtype="str").take(which).set_index(dishes.index)


def _table(tokens: Tokens, found: Mentions) -> pd.DataFrame:
    places = {"start": tokens.starts[found.first], "stop": tokens.ends[found.stop - 1]}
    dishes = pd.Series([found.dishes[dish] for dish in found.dish.tolist()], dtype=object)
    return pd.DataFrame({"first": found.first, "after": found.stop, **places, "dish": dishes})


@lru_cache(maxsize=4)  # so that a worker builds the matcher once, not for every batch
def _parsed(model: str, edits: str) -> FoodModel:
    stored = json.loads(model)
    entries = [Entry(e["name"], e["family"], Role(e["role"]), tuple(e["spellings"])) for e in stored["discovered"]]
    unlisted = {known["code"]: UnlistedDishes(**known) for known in stored.get("unlisted", [])}
    return FoodModel(entries, stored["venues"], json.loads(edits), stored.get("restaurants", []), unlisted)


def _misleading(venues: Sequence[str], *, edits: DishEdits) -> list[str]:
    """The venues' names that are more than a dish. "The Taco" or "Pad Thai" is likelier to mean the food."""
    opening = re.compile(rf"^(?:(?:{'|'.join(sorted(cue('function_words')))}) )+")
    names = sorted({opening.sub("", tidy(name)) for name in venues} - {""} - set(edits))
    whole = listed_matcher().read_names(names)["whole"]
    return [name for index, name in enumerate(names) if not whole.get(index) and (" " in name or is_chinese(name))]


def dish_words(model_folder: Path) -> set[str]:
    """The lower-case tokens that name dishes, which topics keep out of their vocabulary."""
    return set(json.loads((model_folder / _WORDS_FILE).read_text(encoding="utf-8")))

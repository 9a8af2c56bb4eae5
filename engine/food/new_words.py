"""Single words that the reader adds to the vocabulary: local dishes, and misspellings of listed ones."""

from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import NDArray

from engine.food.context import Mask
from engine.food.matching import FoodMatcher, Mentions, covered
from engine.food.spelling import Speller, singulars
from engine.food.vocabulary import FOODS, Entry, Role, cue, forms_of, ordinary_words
from engine.food.votes import Votes
from engine.text.lang import without_accents
from engine.text.phrases import Matches
from engine.text.tokens import SENTENCE, Tokens

TYPO_SHARE = 0.2  # of the votes make a word that is a slip away from a listed food its spelling
DISH_SHARE = 0.45  # make any other word a dish; it needs more if it is rare or often capitalised
RARITY_PENALTY, CAPITALS_PENALTY = 0.25, 0.3
ALONE_SHARE = 0.25  # of its uses must end a name, or it only describes dishes: "keralan"
FEWEST_USES, FAR_COMMONER = 3, 50  # or a word that is a slip away from an ordinary one is taken for it: "resturant"


def new_words(tokens: Tokens, votes: Votes, matcher: FoodMatcher, venue_words: Collection[str]) -> Iterator[Entry]:
    """A new entry per dish, commonest spelling first, and a copy of an entry for each further spelling."""
    units = matcher.units(tokens)
    unknown = _unknown(tokens, units)

    def total(values: NDArray[np.generic]) -> NDArray[np.float64]:
        return np.bincount(tokens.ids[unknown], values[unknown], len(tokens.vocabulary)).astype(np.float64)

    uses = total(unknown)
    per_use = 1 / np.maximum(uses, 1)
    share = total(votes.in_dish) * per_use
    capitals = np.maximum(total(tokens.capitalised & (tokens.breaks != SENTENCE)) - 1, 0) * per_use
    # A word stands for a dish where it ends a name, after no other new word.
    head = covered(len(tokens), votes.stop - 1, votes.stop) & ~np.append(False, ((votes.name >= 0) & unknown)[:-1])
    is_dish = share >= DISH_SHARE + RARITY_PENALTY * per_use + CAPITALS_PENALTY * capitals
    is_dish &= total(head) * per_use >= ALONE_SHARE
    is_drink = _drinking(tokens, matcher.find(tokens, units=units))

    forms = (form for form in matcher.forms if form.entry.role in {*FOODS, Role.MODIFIER})
    known = {form.written: form.entry for form in reversed(list(forms)) if isinstance(form.written, str)}
    foods, others = Speller(known), Speller(ordinary_words())
    all_uses = dict(zip(tokens.vocabulary, np.bincount(tokens.ids).tolist(), strict=False))

    def is_slip(word: str, count: float) -> bool:
        meant = others.intended(word)
        return meant is not None and (count < FEWEST_USES or all_uses.get(meant, 0) >= FAR_COMMONER * count)

    for index in sorted(np.flatnonzero(share >= TYPO_SHARE), key=lambda at: (-uses[at], tokens.vocabulary[at])):
        word = tokens.vocabulary[index]
        if word in venue_words:
            continue
        if meant := known.get(word) or known.get(foods.intended(word) or ""):
            if capitals[index] < 0.5:
                yield meant._replace(spellings=(*meant.spellings, word))
        elif is_dish[index] and not is_slip(word, uses[index]):
            spellings = (word, *(stem for stem in singulars(word)[:1] if stem not in ordinary_words()))
            entry = Entry(word, word, Role.DRINK if is_drink[index] else Role.DISH, spellings)
            known |= {str(form.written): entry for form in forms_of([entry])}
            foods.add(word)
            yield entry


def _unknown(tokens: Tokens, units: Matches) -> Mask:
    """The words of three Latin letters or more that are neither listed nor ordinary, with or without their accents."""

    def is_new(word: str) -> bool:
        if len(word) < 3 or not word.replace("'", "").isalpha() or word[0] >= "\u0250":
            return False
        plain = word if word.isascii() else without_accents(word)
        return ordinary_words().isdisjoint((word, plain, plain.removesuffix("'s"), *singulars(plain)))

    return tokens.isin(list(filter(is_new, tokens.vocabulary))) & ~covered(len(tokens), units.first, units.stop)


def _drinking(tokens: Tokens, found: Mentions) -> Mask:
    """For each word of the vocabulary, whether its sentences speak of drink more than of food."""
    is_drink = np.array([dish.role == Role.DRINK for dish in found.dishes], bool)[found.dish]
    lean = tokens.isin(cue("drinking")).astype(float)
    lean[found.first] = np.where(is_drink, 1, -1)
    of_sentence = np.sign(np.bincount(tokens.sentence_index, lean))
    return np.bincount(tokens.ids, of_sentence[tokens.sentence_index], len(tokens.vocabulary)) > 0

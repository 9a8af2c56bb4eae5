"""Single words that the recogniser adds to the vocabulary: local dishes, and misspellings of listed ones."""

from collections.abc import Collection, Iterator

import numpy as np

from engine.food.company import dish_company
from engine.food.context import Indices, Mask
from engine.food.matching import FoodMatcher, Mentions, covered
from engine.food.recogniser import ordinary_words
from engine.food.spelling import Speller, singulars
from engine.food.vocabulary import CUES, FOODS, Entry, Role, forms_of
from engine.food.votes import Votes
from engine.text.tokens import SENTENCE, Tokens

TYPO_SHARE = 0.3  # of the votes make a word that is a slip away from a listed food its spelling
TYPO_COMPANY = 0.25  # or this much of a dish's company, if the slip is plain
# Any other word is a dish if its share of the votes, its company and its lack of capitals add up to 1, or a little
# more when it is rare. The weights follow a logistic regression on listed dishes that were hidden from the vocabulary.
COMPANY_WEIGHT, CAPITALS_WEIGHT, RARITY_PENALTY = 0.6, 0.6, 0.3


def new_words(
    tokens: Tokens, votes: Votes, matcher: FoodMatcher, found: Mentions, venue_words: Collection[str]
) -> Iterator[Entry]:
    """A new entry per dish, commonest spelling first, and a copy of an entry for each further spelling."""

    def count(mask: Mask) -> Indices:
        return np.bincount(tokens.ids[mask & votes.unknown], minlength=len(tokens.vocabulary))

    named = votes.name >= 0
    # A word stands for a dish where it ends a name, after no other new word, and is not written like a venue.
    head = covered(len(tokens), votes.stop - 1, votes.stop) & ~np.append(False, (named & votes.unknown)[:-1])
    head &= votes.noun & ~(tokens.capitalised & tokens.isin(venue_words))
    in_all, asked, in_names, as_head = count(votes.unknown), count(votes.read), count(named), count(head)
    share = as_head / np.maximum(as_head + asked - in_names, 1)
    capitals = np.maximum(count(tokens.capitalised & (tokens.breaks != SENTENCE)) - 1, 0) / np.maximum(in_all, 1)
    company = dish_company(tokens, found)
    score = share + COMPANY_WEIGHT * company - CAPITALS_WEIGHT * capitals
    is_dish = (score >= 1 + RARITY_PENALTY / np.maximum(in_all, 1)) & (as_head >= 1 + (in_all >= 4))
    is_drink = _drinking(tokens, found)

    forms = (form for form in matcher.forms if form.entry.role in {*FOODS, Role.MODIFIER})
    known = {form.written: form.entry for form in reversed(list(forms)) if isinstance(form.written, str)}
    foods, others = Speller(known), Speller(ordinary_words())
    for index in sorted(np.flatnonzero(in_all), key=lambda index: (-in_all[index], tokens.vocabulary[index])):
        word = tokens.vocabulary[index]
        voted = in_names[index] >= max(TYPO_SHARE * asked[index], 1)
        if not (voted or is_dish[index] or (company[index] > TYPO_COMPANY and _plain_slip(word, foods, others))):
            continue
        if meant := known.get(word) or known.get(foods.intended(word) or ""):
            if word not in venue_words and capitals[index] < 0.5:
                yield meant._replace(spellings=(*meant.spellings, word))
        elif is_dish[index]:
            if in_all[index] < 3 and others.intended(word):  # "resturant"
                continue
            spellings = (word, *(stem for stem in singulars(word)[:1] if stem not in ordinary_words()))
            entry = Entry(word, word, Role.DRINK if is_drink[index] else Role.DISH, spellings)
            known |= {str(form.written): entry for form in forms_of([entry])}
            foods.add(word)
            yield entry


def _plain_slip(word: str, foods: Speller, others: Speller) -> bool:
    """Whether a long word is one edit from a food and from nothing else, so that it needs no votes."""
    if len(word) < 7 or word.endswith(("ed", "y", "er")):  # scalloped, buttery, roaster
        return False
    return bool(foods.intended(word, most_edits=1)) and not others.intended(word, most_edits=1)


def _drinking(tokens: Tokens, found: Mentions) -> Mask:
    """For each word of the vocabulary, whether its sentences speak of drink more than of food."""
    is_drink = np.array([dish.role == Role.DRINK for dish in found.dishes], bool)[found.dish]
    lean = tokens.isin(CUES["drinking"].split()).astype(float)
    lean[found.first] = np.where(is_drink, 1, -1)
    of_sentence = np.sign(np.bincount(tokens.sentence_index, lean))
    return np.bincount(tokens.ids, of_sentence[tokens.sentence_index], len(tokens.vocabulary)) > 0

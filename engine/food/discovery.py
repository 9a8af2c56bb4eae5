"""Learning the dishes of English and Chinese reviews that the vocabulary lacks, from the reader's votes."""

from collections.abc import Collection

from engine.food.chinese import discover_chinese
from engine.food.matching import FoodMatcher
from engine.food.new_words import new_words
from engine.food.vocabulary import Entry, forms_of
from engine.food.votes import Votes
from engine.food.whole_names import whole_names
from engine.text.tokens import Tokens


def discover(tokens: Tokens, votes: Votes, matcher: FoodMatcher, *, venue_words: Collection[str] = ()) -> list[Entry]:
    """Entries for what `matcher` lacks: single words first, then the longer names that they still leave cut short."""
    if not len(tokens):
        return []
    entries = [*discover_chinese(tokens, votes, matcher), *new_words(tokens, votes, matcher, venue_words)]
    return [*entries, *whole_names(tokens, votes, FoodMatcher([*matcher.forms, *forms_of(entries)]))]

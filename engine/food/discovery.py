"""Learning a corpus' own dishes from what the recogniser finds in a few of its sentences."""

from collections.abc import Collection

from engine.food.chinese import discover_chinese
from engine.food.matching import FoodMatcher
from engine.food.new_words import new_words
from engine.food.vocabulary import Entry, forms_of
from engine.food.votes import collect_votes
from engine.food.whole_names import whole_names
from engine.text.tokens import Tokens


def discover(tokens: Tokens, matcher: FoodMatcher, *, max_words: int, venue_words: Collection[str] = ()) -> list[Entry]:
    """Entries for what `matcher` lacks: single words first, then the longer names that they still leave cut short."""
    found = matcher.find(tokens)
    votes = collect_votes(tokens, matcher, found, max_words=max_words)
    entries = list(discover_chinese(tokens, matcher))
    if votes.read.any():
        entries += new_words(tokens, votes, matcher, found, venue_words)
        entries += whole_names(tokens, votes, FoodMatcher([*matcher.forms, *forms_of(entries)]))
    return entries

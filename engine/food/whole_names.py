"""Names of several words that the vocabulary alone would cut short, such as "Big Sur burger"."""

from collections.abc import Iterator

import numpy as np

from engine.food.context import Mask
from engine.food.matching import FoodMatcher, covered
from engine.food.spelling import is_chinese
from engine.food.vocabulary import Entry, Role, cue
from engine.food.votes import Votes
from engine.sentiment import word_lists
from engine.text.phrases import PhraseMatcher
from engine.text.tokens import Tokens

LONGEST_NAME = 5  # tokens
WINNING_SHARE = 0.6  # of a phrase's occurrences must be read as one name
SURE = 0.7  # the probability from which a word that no list holds may be part of a name


def whole_names(tokens: Tokens, votes: Votes, matcher: FoodMatcher) -> Iterator[Entry]:
    proposed = dict(_proposals(tokens, votes, matcher))
    if not proposed:
        return
    seen, name = PhraseMatcher(list(proposed)).find(tokens, overlapping=True), votes.name
    whole = (name[seen.first] >= 0) & (name[seen.first] == name[seen.stop - 1])
    leads = np.bincount(seen.phrase, whole - WINNING_SHARE, len(proposed))
    yield from (entry for entry, lead in zip(proposed.values(), leads, strict=True) if lead >= 0)


def _proposals(tokens: Tokens, votes: Votes, matcher: FoodMatcher) -> Iterator[tuple[tuple[str, ...], Entry]]:
    """The reader's names that hold a dish. The last one gives them their family."""
    found = matcher.find(tokens)
    matched = covered(len(tokens), found.first, found.stop)
    fitting = matched | _could_name(tokens, votes)
    lows, highs = np.searchsorted(found.stop, votes.first, side="right"), np.searchsorted(found.first, votes.stop)
    unmatched = np.append(0, np.cumsum(fitting & ~matched))
    longer = (highs > lows) & (unmatched[votes.stop] > unmatched[votes.first])
    for first, stop, low, high in np.column_stack([votes.first, votes.stop, lows, highs])[longer].tolist():
        first, stop = min(first, found.first[low]), max(stop, found.stop[high - 1])
        while first < stop and not fitting[first]:  # "succulent lamb ribs"
            first += 1
        words = tuple(tokens.words(first, stop))
        if not 2 <= len(words) <= LONGEST_NAME or matched[first:stop].all() or not fitting[first:stop].all():
            continue
        if words[0] in cue("joints") or tokens.breaks[first + 1 : stop].any():
            continue
        head = found.dishes[found.dish[high - 1]]
        parts = [*tokens.words(first, found.first[high - 1]), head.name, *tokens.words(found.stop[high - 1], stop)]
        glue = "" if all(map(is_chinese, words)) else " "
        name = glue.join(parts if found.stop[high - 1] == stop else words).replace(" - ", " ")
        role = Role.DISH if head.role == Role.INGREDIENT else head.role
        yield words, Entry(name, head.family, role, (glue.join(words), name))


def _could_name(tokens: Tokens, votes: Votes) -> Mask:
    """Words that the reader is sure of and that carry no opinion, and what joins them inside a name."""
    opinions = [word for word, entry in word_lists.base_entries().items() if entry.role == word_lists.Role.OPINION]
    plain = tokens.isin([word for word in tokens.vocabulary if word[0].isalpha() and len(word) > 1]) & (
        votes.in_dish >= SURE
    )
    plain &= ~tokens.isin([*cue("function_words"), *cue("joints"), *opinions])
    inner = covered(len(tokens), votes.first + 1, np.maximum(votes.stop - 1, votes.first + 1))
    return plain | (inner & tokens.isin(cue("joints")))

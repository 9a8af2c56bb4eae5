"""Names of several words that the vocabulary alone would cut short, such as "Big Sur burger"."""

from collections.abc import Iterator

import numpy as np

from engine.food.context import Mask
from engine.food.matching import FoodMatcher, covered
from engine.food.spelling import Speller
from engine.food.vocabulary import CUES, Entry, Role
from engine.food.votes import Votes
from engine.sentiment import word_lists
from engine.text.phrases import PhraseMatcher
from engine.text.tokens import SENTENCE, Tokens

LONGEST_NAME = 5  # tokens
WINNING_SHARE = 0.6  # of the votes
ENOUGH_VOTES = 3  # or half of the occurrences, for a rare name


def whole_names(tokens: Tokens, votes: Votes, matcher: FoodMatcher) -> Iterator[Entry]:
    proposed = dict(_proposals(tokens, votes, matcher))
    if not proposed:
        return
    seen = PhraseMatcher(list(proposed)).find(tokens, overlapping=True)
    whole = (votes.name[seen.first] >= 0) & (votes.name[seen.first] == votes.name[seen.stop - 1])
    voters = (seen.phrase[whole], seen.phrase[votes.read[seen.first] & ~whole], seen.phrase)
    tallies = np.column_stack([np.bincount(phrases, minlength=len(proposed)) for phrases in voters])
    yield from (entry for entry, tally in zip(proposed.values(), tallies, strict=True) if _elected(*tally))


def _elected(votes: int, against: int, occurrences: int) -> bool:
    return votes >= WINNING_SHARE * (votes + against) and votes >= min(ENOUGH_VOTES, occurrences / 2)


def _proposals(tokens: Tokens, votes: Votes, matcher: FoodMatcher) -> Iterator[tuple[tuple[str, ...], Entry]]:
    """The recogniser's names that end in a dish, which gives them their family, or in a new word."""
    found = matcher.find(tokens)
    ending_at = dict(zip(found.stop.tolist(), range(len(found.stop)), strict=True))
    matched = covered(len(tokens), found.first, found.stop)
    fitting = matched | _could_name(tokens, votes)
    for first, stop in zip(votes.first.tolist(), votes.stop.tolist(), strict=True):
        words = tuple(tokens.words(first, stop))
        if matched[first:stop].all() or not fitting[first:stop].all() or not 2 <= len(words) <= LONGEST_NAME:
            continue
        if (mention := ending_at.get(stop)) is not None and found.first[mention] > first:
            head = found.dishes[found.dish[mention]]
            name = " ".join([*tokens.words(first, found.first[mention]), head.name]).replace(" - ", " ")
            role = Role.DISH if head.role == Role.INGREDIENT else head.role
            yield words, Entry(name, head.family, role, (" ".join(words), name))
        elif votes.unknown[stop - 1] and not matched[first:stop].any():
            name = " ".join(words).replace(" - ", " ")
            yield words, Entry(name, name, Role.DISH, (name,))


def _could_name(tokens: Tokens, votes: Votes) -> Mask:
    """Nouns and capitalised words that carry no opinion, and what joins them inside a name."""
    opinions = [word for word, entry in word_lists.base_entries().items() if entry.role == word_lists.Role.OPINION]
    speller = Speller(opinions)
    doubtful = (tokens.vocabulary[index] for index in np.unique(tokens.ids[votes.unknown & (votes.name >= 0)]))
    opinions += [word for word in doubtful if speller.intended(word)]  # "amazng"
    plain = tokens.isin([word for word in tokens.vocabulary if word[0].isalpha()])
    plain &= ~tokens.isin([*CUES["function_words"].split(), *opinions])
    inner = covered(len(tokens), votes.first + 1, np.maximum(votes.stop - 1, votes.first + 1))
    proper = tokens.capitalised & (tokens.breaks != SENTENCE)
    plain &= proper | ~(votes.unknown & (tokens.ends - tokens.starts < 4))  # "teh"
    return (plain & (votes.noun | proper)) | (inner & tokens.isin(CUES["joints"].split()))

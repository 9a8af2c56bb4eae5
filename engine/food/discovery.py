"""Learning a corpus' own dishes from what the recogniser finds in a few of its sentences.

Every occurrence that the recogniser reads is a vote. First come single words (local dishes and misspellings), then
the whole names that the vocabulary and those words still cut short ("Maui Wowie pizza").
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from engine.food import hints, spelling
from engine.food.context import Indices, Mask
from engine.food.matching import FoodMatcher, Mentions, covered
from engine.food.recogniser import Sentence, ordinary_words, recognise
from engine.food.sampling import informative_sentences, sentence_bounds
from engine.food.vocabulary import CUES, FOODS, Entry, Role, forms_of
from engine.text.phrases import PhraseMatcher
from engine.text.tagger import written_words
from engine.text.tokens import Tokens

DISH_SHARE = 0.6  # of the votes, to become a dish
TYPO_SHARE = 0.3  # less is asked of a word that is one slip away from a listed food
ENOUGH_VOTES = 3  # or as many as the sample allows
LONGEST_NAME = 5  # tokens


class Reading(NamedTuple):
    """What the recogniser made of a sample. Masks have shape (n_tokens,)."""

    read: Mask
    unknown: Mask
    noun: Mask  # set inside names only
    first: Indices  # of each name
    stop: Indices


def discover(tokens: Tokens, matcher: FoodMatcher, *, max_words: int, venue_words: Collection[str] = ()) -> list[Entry]:
    """Entries for what `matcher` lacks. A word of a venue's name must also be a dish in lower case."""
    found = matcher.find(tokens)
    reading = _read(tokens, matcher, found, max_words)
    if not len(reading.first):
        return []
    words = list(_new_words(tokens, reading, matcher, found, venue_words))
    return words + list(_whole_names(tokens, reading, FoodMatcher([*matcher.forms, *forms_of(words)])))


def _read(tokens: Tokens, matcher: FoodMatcher, found: Mentions, max_words: int) -> Reading:
    hint = hints.hints_for(tokens, matcher, ordinary_words())
    unknown = hint == hints.UNKNOWN
    chosen = informative_sentences(tokens, unknown, found, max_words=max_words)
    starts, stops = (bound[chosen] for bound in sentence_bounds(tokens))
    bounds = list(zip(starts.tolist(), stops.tolist(), strict=True))
    sentences = [
        Sentence(words, hint[a:b]) for words, (a, b) in zip(written_words(tokens, bounds), bounds, strict=True)
    ]
    noun, spans = np.zeros(len(tokens), bool), []
    for (offset, _), names in zip(bounds, recognise(sentences), strict=True):
        for name in names:
            spans.append((offset + name.first, offset + name.stop))
            noun[slice(*spans[-1])] = name.nouns
    first, stop = np.array(spans, np.int64).reshape(-1, 2).T
    return Reading(covered(len(tokens), starts, stops), unknown, noun, first, stop)


def _new_words(
    tokens: Tokens, reading: Reading, matcher: FoodMatcher, found: Mentions, venue_words: Collection[str]
) -> Iterator[Entry]:
    def count(mask: Mask) -> Indices:
        return np.bincount(tokens.ids[mask & reading.unknown], minlength=len(tokens.vocabulary))

    named = covered(len(tokens), reading.first, reading.stop)
    # A word stands for a dish where it ends a name and no other new word comes just before it.
    head = covered(len(tokens), reading.stop - 1, reading.stop) & ~np.append(False, (named & reading.unknown)[:-1])
    head &= reading.noun & ~(tokens.capitalised & tokens.isin(venue_words))
    in_all, in_names, as_head, asked = count(reading.unknown), count(named), count(head), count(reading.read)
    against = asked - in_names
    is_drink = _drinking(tokens, found)

    roles = {*FOODS, Role.MODIFIER}
    known = {f.written: f.entry for f in matcher.forms if isinstance(f.written, str) and f.entry.role in roles}
    for index in sorted(np.flatnonzero(in_names), key=lambda i: (-in_all[i], tokens.vocabulary[i])):
        word = tokens.vocabulary[index]
        meant = known.get(word) or known.get(spelling.intended(word, known) or "")
        if meant and in_names[index] >= TYPO_SHARE * asked[index]:
            yield meant._replace(spellings=(*meant.spellings, word))
        elif not meant and _elected(as_head[index], against[index], in_all[index]):
            spellings = (word, *(stem for stem in spelling.singulars(word)[:1] if stem not in ordinary_words()))
            entry = Entry(word, word, Role.DRINK if is_drink[index] else Role.DISH, spellings)
            known |= {str(form.written): entry for form in forms_of([entry])}
            yield entry


def _whole_names(tokens: Tokens, reading: Reading, matcher: FoodMatcher) -> Iterator[Entry]:
    found = matcher.find(tokens)
    mention_at = np.full(len(tokens), -1)
    mention_at[found.stop - 1] = np.arange(len(found.stop))
    matched = covered(len(tokens), found.first, found.stop)
    function_words = set(CUES["function_words"].split())
    proposed: dict[tuple[str, ...], Entry] = {}
    for first, stop in zip(reading.first.tolist(), reading.stop.tolist(), strict=True):
        words, mention = tuple(tokens.words(first, stop)), mention_at[stop - 1]
        if matched[first:stop].all() or not 2 <= len(words) <= LONGEST_NAME or not function_words.isdisjoint(words):
            continue
        if not all(word[0].isalpha() or word in "-&" for word in words) or not words[0][0].isalpha():
            continue
        if mention >= 0:
            head, before = found.dishes[found.dish[mention]], _written(tokens, first, found.first[mention])
            name, role = f"{before} {head.name}", Role.DRINK if head.role == Role.DRINK else Role.DISH
            proposed[words] = Entry(name, head.family, role, (" ".join(words), name))
        elif reading.unknown[stop - 1] and reading.noun[stop - 1]:
            name = _written(tokens, first, stop)
            proposed[words] = Entry(name, name, Role.DISH, (" ".join(words),))
    if not proposed:
        return

    seen = PhraseMatcher(list(proposed)).find(tokens, overlapping=True)
    name_of = np.where(
        covered(len(tokens), reading.first, reading.stop),
        np.searchsorted(reading.first, np.arange(len(tokens)), "right"),
        0,
    )
    whole = (name_of[seen.first] > 0) & (name_of[seen.first] == name_of[seen.stop - 1])
    votes, against, in_all = (
        np.bincount(seen.phrase[mask], minlength=len(proposed))
        for mask in (whole, reading.read[seen.first] & ~whole, slice(None))
    )
    yield from (entry for i, entry in enumerate(proposed.values()) if _elected(votes[i], against[i], in_all[i]))


def _elected(votes: int, against: int, occurrences: int) -> bool:
    return votes >= DISH_SHARE * (votes + against) and votes >= min(ENOUGH_VOTES, occurrences / 2)


def _drinking(tokens: Tokens, found: Mentions) -> Mask:
    """For each word of the vocabulary, whether its sentences speak of drink more than of food."""
    is_drink = np.array([dish.role == Role.DRINK for dish in found.dishes], bool)[found.dish]
    lean = tokens.isin(CUES["drinking"].split()).astype(float)
    lean[found.first] = np.where(is_drink, 1, -1)
    of_sentence = np.sign(np.bincount(tokens.sentence_index, lean))
    return np.bincount(tokens.ids, of_sentence[tokens.sentence_index], len(tokens.vocabulary)) > 0


def _written(tokens: Tokens, first: int, stop: int) -> str:
    return " ".join(word for word in tokens.words(first, stop) if word != "-")

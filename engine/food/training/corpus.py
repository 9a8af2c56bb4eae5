"""Making training sentences from unlabelled reviews: by the teacher, by patterns and by the vocabulary."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.matcher import Matcher
from spacy.tokens import Doc

from engine.food import hints
from engine.food.context import Indices
from engine.food.matching import FoodMatcher, covered
from engine.food.sampling import LONGEST_SENTENCE, informative_sentences, sentence_bounds
from engine.food.training.labels import BEGIN, INSIDE, OUTSIDE, UNSURE, Labelled, labels_of, spans_of
from engine.food.vocabulary import Role
from engine.resources import read_lines
from engine.text.phrases import PhraseMatcher
from engine.text.tagger import written_words
from engine.text.tokens import SENTENCE, Tokens, tokenize

PATTERNS = read_lines(Path(__file__).with_name("patterns.txt"))
FREQUENT = 8  # occurrences from which a word can be listed as ordinary


def sentences_for_teacher(reviews: Tokens, matcher: FoodMatcher, *, max_words: int) -> list[str]:
    """A few sentences for each frequent word, and for each word that often stands beside a dish."""
    unlisted = hints.hints_for(reviews, matcher, ()) == hints.UNKNOWN
    return _texts(reviews, informative_sentences(reviews, unlisted, matcher.find(reviews), max_words=max_words))


def with_vocabulary(taught: Labelled, matcher: FoodMatcher) -> Labelled:
    """The teacher's labels without listed figures of speech. Listed names are never cut, and unsure if it skips one."""
    tokens, labels = taught.tokens, taught.labels.copy()
    units = matcher.units(tokens)
    no_food = np.array([form.entry.role == Role.NOT_FOOD for form in matcher.forms])[units.phrase]
    labels[covered(len(tokens), units.first[no_food], units.stop[no_food])] = OUTSIDE
    found = matcher.find(tokens)
    for first, stop in zip(found.first, found.stop, strict=True):
        if (labels[first:stop] == OUTSIDE).all():
            labels[first:stop] = UNSURE
        elif (labels[first:stop] == OUTSIDE).any():
            _join(labels, first, stop)
    return Labelled(tokens, labels)


def without_guesses(taught: Labelled, reviews: Tokens, matcher: FoodMatcher) -> Labelled:
    """The teacher takes many a rare noun for food, so its names that hold no listed food are not believed.

    Those ending in a word that the reviews mostly capitalise are venues or people; the others are left unsure.
    """
    tokens, labels = taught.tokens, taught.labels.copy()
    found = matcher.find(tokens)
    listed = covered(len(tokens), found.first, found.stop)
    lean = np.bincount(reviews.ids, np.where(reviews.capitalised, 1, -1) * (reviews.breaks != SENTENCE))
    proper = tokens.isin([word for word, balance in zip(reviews.vocabulary, lean, strict=True) if balance > 2])
    for first, stop in zip(*spans_of(labels), strict=True):
        if not listed[first:stop].any():
            labels[first:stop] = OUTSIDE if proper[stop - 1] else UNSURE
    return Labelled(tokens, labels)


def ordinary_words(reviews: Tokens, taught: Labelled, matcher: FoodMatcher, *, common: Iterable[str]) -> list[str]:
    """Unlisted words that are `common`, or frequent in the reviews and seldom the end of a name for the teacher."""
    tokens, size = taught.tokens, len(taught.tokens.vocabulary)
    _, stop = spans_of(taught.labels)
    as_food = np.bincount(tokens.ids[stop - 1], minlength=size) / np.bincount(tokens.ids, minlength=size)
    frequent = {reviews.vocabulary[index] for index in np.flatnonzero(np.bincount(reviews.ids) >= FREQUENT)}
    no_food = {tokens.vocabulary[index] for index in np.flatnonzero(as_food < 1 / 3)}
    listed = {form.written for form in matcher.forms}
    return sorted(word for word in {*common, *(frequent & no_food)} if hints.is_latin_word(word) and word not in listed)


def by_patterns(
    reviews: Tokens, matcher: FoodMatcher, ordinary: Collection[str], tagger: Any, *, sentences: int, seed: int
) -> Labelled:
    """Sentences labelled by the vocabulary; in half of them a pattern such as "we had a nice {}" meets a new word."""
    random = np.random.default_rng(seed)
    unknown = hints.hints_for(reviews, matcher, ordinary) == hints.UNKNOWN
    cue = PhraseMatcher(PATTERNS).find(reviews)
    unknown_so_far = np.append(0, np.cumsum(unknown))
    promising = unknown_so_far[np.minimum(cue.stop + 4, len(reviews))] > unknown_so_far[cue.stop]
    first, stop = sentence_bounds(reviews)
    pools = (np.unique(reviews.sentence_index[cue.first[promising]]), np.arange(len(first)))
    chosen = np.unique(np.concatenate([random.permutation(pool)[: sentences // 2] for pool in pools]))
    tokens = tokenize(_texts(reviews, chosen[(stop - first)[chosen] <= LONGEST_SENTENCE]))

    found = matcher.find(tokens)
    labels = labels_of(len(tokens), found.first, found.stop)
    unknown = hints.hints_for(tokens, matcher, ordinary) == hints.UNKNOWN
    labels[unknown] = UNSURE
    for at, end in _pattern_slots(tokens, tagger):
        if unknown[at:end].any() and labels[end - 1] != OUTSIDE:
            _join(labels, at, end)
    return Labelled(tokens, labels)


def tagged(tokens: Tokens, tagger: Any) -> list[Doc]:
    """Each sentence with the part-of-speech tags of `tagger`, a spaCy pipeline."""
    sentences = written_words(tokens, zip(*sentence_bounds(tokens), strict=True))
    return list(tagger.pipe((Doc(tagger.vocab, words=words) for words in sentences), batch_size=256))


def _join(labels: NDArray[np.int64], first: int, stop: int) -> None:
    """Make the tokens one name, or part of the name that runs into them."""
    labels[first] = INSIDE if labels[first] == INSIDE else BEGIN
    labels[first + 1 : stop] = INSIDE


def _pattern_slots(tokens: Tokens, tagger: Any) -> Sequence[tuple[int, int]]:
    """The tokens that fill a pattern's {}."""
    filler = [{"TAG": {"IN": ["DT", "PRP$"]}, "OP": "?"}, {"TAG": "JJ", "OP": "*"}]
    nouns = {"TAG": {"REGEX": "^NN"}, "OP": "+"}
    patterns = Matcher(tagger.vocab)
    patterns.add(
        "slot", [[*({"LOWER": word} for word in cue.split()), *filler, nouns] for cue in PATTERNS], greedy="LONGEST"
    )
    slots = []
    for offset, doc in zip(sentence_bounds(tokens)[0], tagged(tokens, tagger), strict=True):
        for _, start, end in patterns(doc):
            last_other = max(word.i for word in doc[start:end] if not word.tag_.startswith("NN") or word.i == start)
            slots.append((offset + last_other + 1, offset + end))
    return slots


def _texts(tokens: Tokens, sentences: Indices) -> list[str]:
    first, stop = (bound[sentences] for bound in sentence_bounds(tokens))
    cuts = zip(tokens.text_index[first], tokens.starts[first], tokens.ends[stop - 1], strict=True)
    return [tokens.texts[text][start:end] for text, start, end in cuts]

"""The recogniser's reading of a sample. Every occurrence of a word or phrase that it reads is a vote."""

from typing import NamedTuple

import numpy as np

from engine.food import hints
from engine.food.context import Indices, Mask
from engine.food.matching import FoodMatcher, Mentions, covered
from engine.food.recogniser import Sentence, ordinary_words, recognise
from engine.food.sampling import informative_sentences, sentence_bounds
from engine.text.tagger import written_words
from engine.text.tokens import Tokens


class Votes(NamedTuple):
    """Name i is at tokens `first[i]:stop[i]`. The other arrays have shape (n_tokens,)."""

    first: Indices
    stop: Indices
    name: Indices  # of the name that holds the token, else -1
    read: Mask
    unknown: Mask
    noun: Mask  # set inside names only


def collect_votes(tokens: Tokens, matcher: FoodMatcher, found: Mentions, *, max_words: int) -> Votes:
    hint = hints.hints_for(tokens, matcher, ordinary_words())
    unknown = hint == hints.UNKNOWN
    chosen = informative_sentences(tokens, unknown, found, max_words=max_words)
    starts, stops = (bound[chosen] for bound in sentence_bounds(tokens))
    bounds = list(zip(starts.tolist(), stops.tolist(), strict=True))
    written = written_words(tokens, bounds)
    sentences = [Sentence(words, hint[first:stop]) for words, (first, stop) in zip(written, bounds, strict=True)]

    spans: list[tuple[int, int]] = []
    name_at, noun = np.full(len(tokens), -1), np.zeros(len(tokens), bool)
    for (offset, _), names in zip(bounds, recognise(sentences), strict=True):
        for name in names:
            place = slice(offset + name.first, offset + name.stop)
            name_at[place], noun[place] = len(spans), name.nouns
            spans.append((place.start, place.stop))
    first, stop = np.array(spans, np.int64).reshape(-1, 2).T
    return Votes(first, stop, name_at, covered(len(tokens), starts, stops), unknown, noun)

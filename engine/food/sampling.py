"""Choosing the few sentences that the recogniser has to read.

A *question* is something the vocabulary cannot settle: an unknown word, or the word beside a known dish ("Is 'Wowie'
part of 'pizza'?"). Frequent questions come first, and each gets a few sentences at most, so the work grows with the
number of distinct names rather than with the corpus.
"""

import numpy as np
import pandas as pd

from engine.food.context import Indices, Mask
from engine.food.matching import Mentions
from engine.food.vocabulary import CUES
from engine.text.tokens import SENTENCE, Tokens

SENTENCES_PER_QUESTION = 6
LONGEST_SENTENCE = 100  # tokens


def sentence_bounds(tokens: Tokens) -> tuple[Indices, Indices]:
    first = np.flatnonzero(tokens.breaks == SENTENCE)
    return first, np.append(first[1:], len(tokens))[: len(first)]


def informative_sentences(tokens: Tokens, unknown: Mask, found: Mentions, *, max_words: int) -> Indices:
    """The numbers of the sentences, of `max_words` tokens at most in all, that answer most questions."""
    first, stop = sentence_bounds(tokens)
    length = stop - first
    questions = _questions(tokens, unknown, found)
    questions = questions[length[questions.sentence] <= LONGEST_SENTENCE].drop_duplicates()
    questions = questions.sample(frac=1, random_state=0)  # neighbouring reviews are often alike
    asked = questions.groupby(["word", "beside"], sort=False)
    turn = asked.cumcount()
    worth = (asked.sentence.transform("size") / (turn + 1))[turn < SENTENCES_PER_QUESTION]
    chosen = questions.sentence[worth.sort_values(ascending=False, kind="stable").index].unique()
    return np.sort(chosen[np.cumsum(length[chosen]) <= max_words])


def _questions(tokens: Tokens, unknown: Mask, found: Mentions) -> pd.DataFrame:
    """A row per occurrence: word, the dish it stands `beside` (0 for none, negative after it), and sentence."""
    open_word = tokens.is_word & ~tokens.isin(CUES["function_words"].split())
    continues = np.append(tokens.breaks == 0, False)
    before = continues[found.first] & open_word[found.first - 1]
    # What follows a dish is seldom part of its name, unless it is new or in capitals.
    after = continues[found.stop] & np.append(open_word & (unknown | tokens.capitalised), False)[found.stop]
    alone = np.flatnonzero(unknown)
    at = np.concatenate([alone, found.first[before] - 1, found.stop[after]])
    beside = np.concatenate([np.zeros(len(alone), np.int64), found.dish[before] + 1, -found.dish[after] - 1])
    return pd.DataFrame({"word": tokens.ids[at], "beside": beside, "sentence": tokens.sentence_index[at]})

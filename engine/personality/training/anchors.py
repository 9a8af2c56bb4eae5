"""Unlabelled reviews as training rows that must score like an average author.

Strangers' reviews with the same stars, joined, have no personality. Holding their mean score at 0 keeps a model from
reading "writes about restaurants" or "gave five stars" as a trait.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np
import pandas as pd
import scipy.sparse

from engine.columns import LANGUAGE, RATING, TEXT
from engine.personality.features import Vocabulary
from engine.personality.pooling import averaging
from engine.personality.terms import count_terms
from engine.text.tokens import tokenize

_LENGTHS = (200, 800)
_TEXTS_PER_ANCHOR = 60
_MIN_TEXTS = 5

Anchors = Sequence[Sequence[str]]


def make_anchors(review_sets: Sequence[pd.DataFrame], *, seed: int) -> Anchors:
    """An anchor is many texts of one length, cut from the shuffled reviews of one set with one number of stars."""
    anchors = []
    for reviews in review_sets:
        english = reviews[reviews[LANGUAGE] == "en"].sample(frac=1, random_state=seed)
        for _, group in english.groupby(english[RATING].round(), dropna=False):
            anchors += [list(islice(_cut(group[TEXT], length), _TEXTS_PER_ANCHOR)) for length in _LENGTHS]
    return [texts for texts in anchors if len(texts) >= _MIN_TEXTS]


def _cut(reviews: pd.Series, length: int) -> Iterator[str]:
    words = chain.from_iterable(review.split() for review in reviews)
    while len(text := list(islice(words, length))) == length:
        yield " ".join(text)


def anchor_features(anchors: Anchors, vocabulary: Vocabulary) -> dict[str, scipy.sparse.csr_matrix]:
    """(n_anchors, n_terms) for each kind: the mean features of each anchor's texts."""
    owner = np.repeat(np.arange(len(anchors)), [len(texts) for texts in anchors])
    means = averaging(owner, len(anchors)).astype(np.float32)
    features = vocabulary.features(count_terms(tokenize(chain.from_iterable(anchors))))
    return {kind: means @ matrix for kind, matrix in features.items()}

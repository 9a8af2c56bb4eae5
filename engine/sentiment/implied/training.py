"""Training the scorer of implied verdicts. A review's stars are the only labels."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy.sparse
from sklearn.linear_model import LogisticRegression

from engine.columns import RATING, TEXT
from engine.errors import UserError
from engine.sentiment.implied.scorer import ImpliedScorer, feature_keys, length_scale
from engine.sentiment.lexicon import lexicon_with
from engine.sentiment.opinions import listed_opinions
from engine.sentiment.settings import SentimentSettings
from engine.text.counts import count_matrix
from engine.text.tokens import tokenize

_LONGEST = 800  # characters: the stars of a longer review say little about any one sentence
_LENGTH_BANDS = np.geomspace(10, _LONGEST, 16)
_FAINTEST_WEIGHT = 0.02


def training_reviews(review_sets: Sequence[pd.DataFrame], *, seed: int) -> pd.DataFrame:
    """`text` and `liked` from sets of reviews, without any text that some set's `split` column marks as "test"."""
    held_out = {text for rows in review_sets if "split" in rows for text in rows[TEXT][rows["split"] == "test"]}
    return pd.concat([_balanced(rows[~rows[TEXT].isin(held_out)], seed=seed) for rows in review_sets])


def _balanced(reviews: pd.DataFrame, *, seed: int) -> pd.DataFrame:
    """As many five-star reviews as reviews of up to three stars, at each length.

    Unhappy guests write more, so without this every word of plain narrative ("we ordered") would learn to complain.
    """
    usable = reviews.dropna(subset=[TEXT, RATING]).drop_duplicates(TEXT).sample(frac=1, random_state=seed)
    usable = usable[(usable[TEXT].str.len() <= _LONGEST) & ((usable[RATING] <= 3) | (usable[RATING] == 5))]
    usable = usable.assign(liked=usable[RATING] == 5, band=np.digitize(usable[TEXT].str.len(), _LENGTH_BANDS))
    usable = usable.assign(place=usable.groupby(["band", "liked"]).cumcount())
    return usable.loc[usable.duplicated(["band", "place"], keep=False), [TEXT, "liked"]]


def train_scorer(reviews: pd.DataFrame, *, min_count: int = 20, strength: float = 0.3) -> ImpliedScorer:
    """Logistic regression of `liked` on the words and word pairs of `text`, beside the lexicon's own score.

    With the lexicon in the model, the weights hold what it misses. `strength` is scikit-learn's C.
    """
    tokens = tokenize(reviews[TEXT])
    reading = lexicon_with().read(tokens)
    words = [tokens.vocabulary[i] for i in np.flatnonzero(np.bincount(tokens.ids) >= min_count)]
    if not words or reviews["liked"].nunique() < 2:
        raise UserError("Training needs many reviews with text, both of five stars and of three or fewer.")
    numbers = tokens.lookup({word: number for number, word in enumerate(words)}, -1, np.int64)
    keys = feature_keys(reading, np.arange(len(tokens)), numbers, n_words=len(words)).ravel()
    distinct, counts = np.unique(keys[keys >= 0], return_counts=True)
    features = distinct[counts >= min_count]
    column = pd.Index(features).get_indexer(keys)
    uses = count_matrix(np.tile(tokens.text_index, 2), column, n_texts=tokens.n_texts, n_terms=len(features))

    opinions = listed_opinions(reading, SentimentSettings())
    listed = np.bincount(tokens.text_index[opinions.first], opinions.in_clause, tokens.n_texts)
    scale = scipy.sparse.diags(length_scale(np.diff(tokens.offsets)))
    design = scale @ scipy.sparse.hstack([uses, listed[:, None]], format="csr")
    weights = LogisticRegression(C=strength, max_iter=300).fit(design, reviews["liked"]).coef_[0, :-1]
    telling = np.abs(weights) >= _FAINTEST_WEIGHT
    return ImpliedScorer(words, features[telling], weights[telling].astype(np.float32))

"""Sentiment of plain texts, without an analysis."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.reader.api import read_texts
from engine.reader.reading import Reading
from engine.sentiment.model import SentimentModel
from engine.sentiment.review_scores import review_scores
from engine.sentiment.settings import SentimentSettings
from engine.text.lang import LISTED_LANGUAGES


def score_sentiment(texts: Iterable[str | None], *, settings: SentimentSettings | None = None) -> NDArray[np.float64]:
    """A score in [-5, 5] for each text, in any language. A missing text scores 0.

    `settings` are those of the lexicon, which is extended on these texts.
    """
    return text_scores(read_texts(texts), settings=settings)["score"].to_numpy(np.float64, copy=True)


def text_scores(
    reading: Reading, *, model: SentimentModel | None = None, settings: SentimentSettings | None = None
) -> pd.DataFrame:
    """The `review_scores` of the texts that were read. Without a `model`, one is fitted on them."""
    tokens, sentences = reading.tokens, reading.sentences
    languages = pd.Series(reading.languages, dtype="str")
    model = model or SentimentModel.fit(
        tokens.take(np.flatnonzero(languages.isin(LISTED_LANGUAGES))), settings=settings
    )
    reviews = model.text_scores(tokens).assign(
        language=languages,
        sentences=np.bincount(sentences["text_index"], minlength=tokens.n_texts),
        total=np.bincount(sentences["text_index"], sentences["sentiment"], tokens.n_texts),
    )
    return review_scores(reviews)

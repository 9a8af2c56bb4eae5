"""Sentiment of plain texts, without an analysis."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from engine.errors import UserError
from engine.sentiment.model import SentimentModel
from engine.sentiment.settings import SentimentSettings
from engine.text.tokens import tokenize


def score_sentiment(texts: Iterable[str | None], *, settings: SentimentSettings | None = None) -> NDArray[np.float64]:
    """A score in [-5, 5] for each text, from the lexicon as extended on these texts. A missing text scores 0."""
    if isinstance(texts, str):
        raise UserError("Pass a list of texts, not a single string.")
    tokens = tokenize(texts)
    return SentimentModel.fit(tokens, settings=settings).score_texts(tokens)

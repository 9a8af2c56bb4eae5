"""Dishes in plain texts, without an analysis."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from engine.errors import UserError
from engine.food.model import FoodModel
from engine.food.settings import FoodSettings
from engine.sentiment.model import SentimentModel
from engine.text.tokens import Tokens, tokenize


def find_foods(texts: Iterable[str | None], *, settings: FoodSettings | None = None, seed: int = 0) -> pd.DataFrame:
    """A row per mention of a food or drink: text_index, start, end, food, sentiment, family and kind.

    As in an analysis, the dishes and the sentiment lexicon are first extended on a sample of these texts.
    `texts[text_index][start:end]` is the mention as written, and `food` its merged name.
    """
    if isinstance(texts, str):
        raise UserError("Pass a list of texts, not a single string.")
    settings, tokens = settings or FoodSettings(), tokenize(texts)
    model = FoodModel.fit(_sample(tokens, settings.sample_words, seed), settings=settings)
    found = model.find(tokens, SentimentModel.fit(tokens)).rename(columns={"stop": "end", "dish": "food"})
    return found[["text_index", "start", "end", "food", "sentiment", "family", "kind"]]


def _sample(tokens: Tokens, max_words: int, seed: int) -> Tokens:
    order = np.random.default_rng(seed).permutation(tokens.n_texts)
    words = np.bincount(tokens.text_index[tokens.is_word], minlength=tokens.n_texts)[order]
    return tokens if words.sum() <= max_words else tokens.take(np.sort(order[np.cumsum(words) - words < max_words]))

"""Dishes in plain texts, without an analysis."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from engine.food.model import FoodModel
from engine.food.settings import FoodSettings
from engine.reader.api import read_texts
from engine.reader.dishes import DishReading
from engine.text.tokens import Tokens


def find_foods(texts: Iterable[str | None], *, settings: FoodSettings | None = None, seed: int = 0) -> pd.DataFrame:
    """A row per mention of a food or drink: text_index, start, end, food, sentiment, family and kind.

    As in an analysis, the dishes are first extended on a sample of these texts.
    `texts[text_index][start:end]` is the mention as written, and `food` its merged name.
    """
    settings, reading = settings or FoodSettings(), read_texts(texts)
    tokens = reading.tokens
    model = FoodModel.fit(_sample(tokens, settings.sample_words, seed), settings=settings)
    found = model.find(tokens, DishReading.of(reading)).rename(columns={"stop": "end", "dish": "food"})
    return found[["text_index", "start", "end", "food", "sentiment", "family", "kind"]]


def _sample(tokens: Tokens, max_words: int, seed: int) -> Tokens:
    order = np.random.default_rng(seed).permutation(tokens.n_texts)
    words = np.bincount(tokens.text_index[tokens.is_word], minlength=tokens.n_texts)[order]
    return tokens if words.sum() <= max_words else tokens.take(np.sort(order[np.cumsum(words) - words < max_words]))

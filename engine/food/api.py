"""Dishes in plain texts, without an analysis."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from engine.food.model import FoodModel, ReadTexts
from engine.food.settings import FoodSettings
from engine.reader.api import read_texts
from engine.reader.dishes import DishReading


def find_foods(texts: Iterable[str | None], *, settings: FoodSettings | None = None, seed: int = 0) -> pd.DataFrame:
    """A row per mention of a food or drink: text_index, start, end, food, sentiment, family and kind.

    As in an analysis, the dishes are first learned on a sample of these texts. `texts[text_index][start:end]` is the
    mention as written, and `food` its merged name. Sentiment runs from -1 to 1, and is 0 where no opinion is given.
    """
    read = read_dishes(texts)
    model = FoodModel.fit(_sample(read, (settings or FoodSettings()).sample_words, seed))
    found = model.find(read).rename(columns={"stop": "end", "dish": "food"})
    return found[["text_index", "start", "end", "food", "sentiment", "family", "kind"]]


def read_dishes(texts: Iterable[str | None]) -> ReadTexts:
    reading = read_texts(texts)
    return ReadTexts(reading.tokens, DishReading.of(reading), reading.languages)


def _sample(texts: ReadTexts, max_words: int, seed: int) -> ReadTexts:
    tokens = texts.tokens
    order = np.random.default_rng(seed).permutation(tokens.n_texts)
    words = np.bincount(tokens.text_index[tokens.is_word], minlength=tokens.n_texts)[order]
    return texts.take(np.sort(order[np.cumsum(words) - words < max_words]))

"""The names that the analyst can correct, and the dishes in a typed sentence."""

import pandas as pd

from engine.food import edits
from engine.food.model import FoodModel
from engine.reader.api import read_texts
from engine.reader.dishes import DishReading
from engine.source import Source


def names(source: Source, *, limit: int = 3000) -> pd.DataFrame:
    """The most named rows of the table `dishes`."""
    return source.query("SELECT * FROM dishes ORDER BY reviews DESC, dish LIMIT $limit", limit=limit)


def try_text(source: Source, text: str) -> pd.DataFrame:
    """The mentions in `text`, by this analysis' dishes and edits. The recogniser reads it for new names."""
    reading = read_texts([text])
    tokens = reading.tokens
    dishes = FoodModel.load(source.model("food"), source.edits.get(edits.KIND)).extended(tokens)
    return dishes.find(tokens, DishReading.of(reading))

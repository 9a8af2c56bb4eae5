"""The names that the analyst can correct, and the dishes in a typed sentence."""

import pandas as pd

from engine.food import edits
from engine.food.api import read_dishes
from engine.food.model import FoodModel
from engine.source import Source


def names(source: Source, *, limit: int = 3000) -> pd.DataFrame:
    """The most named rows of the table `dishes`."""
    return source.query("SELECT * FROM dishes ORDER BY reviews DESC, dish LIMIT $limit", limit=limit)


def try_text(source: Source, text: str) -> pd.DataFrame:
    """The mentions in `text`, by this analysis' dishes and edits, and any new names that the reader finds in it."""
    read = read_dishes([text])
    return FoodModel.load(source.model("food"), source.edits.get(edits.KIND)).extended(read).find(read)

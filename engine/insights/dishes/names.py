"""The names that the analyst can correct, and the dishes in a typed sentence."""

import pandas as pd

from engine.food import edits
from engine.food.model import FoodModel
from engine.sentiment.model import SentimentModel
from engine.source import Source
from engine.text.tokens import tokenize


def names(source: Source, *, limit: int = 3000) -> pd.DataFrame:
    """The most named rows of the table `dishes`."""
    return source.query("SELECT * FROM dishes ORDER BY reviews DESC, dish LIMIT $limit", limit=limit)


def try_text(source: Source, text: str) -> pd.DataFrame:
    """The mentions in `text`, by this analysis' dishes, edits and lexicon. The recogniser reads it for new names."""
    tokens = tokenize([text])
    dishes = FoodModel.load(source.model("food"), source.edits.get(edits.KIND)).extended(tokens)
    return dishes.find(tokens, SentimentModel.load(source.model("sentiment"), source.edits.get("lexicon")))

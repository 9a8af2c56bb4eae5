"""The hybrid of CB and User-CF, with every review counting alike."""

from engine.recommenders.models.sentiment_hybrid.blend import Blend
from engine.recommenders.models.sentiment_hybrid.holdout import Holdout, Recipe
from engine.recommenders.settings import SentimentHybridSettings


class Hr(Blend):
    @staticmethod
    def recipe(options: SentimentHybridSettings, holdout: Holdout) -> Recipe:
        return Recipe(options.content_weight, options.neighbours)

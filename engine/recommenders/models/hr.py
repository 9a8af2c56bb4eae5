"""The hybrid of CB and User-CF, with every review counting alike."""

from engine.recommenders.models.sentiment_hybrid.blend import Blend
from engine.recommenders.models.sentiment_hybrid.rehearsal import Recipe, Rehearsal
from engine.recommenders.settings import SentimentHybridSettings


class Hr(Blend):
    @staticmethod
    def recipe(options: SentimentHybridSettings, rehearsal: Rehearsal) -> Recipe:
        return Recipe(options.content_weight, options.neighbours)

"""The hybrid of CB and User-CF, with a neighbour's older reviews counting for less."""

from engine.recommenders.models.sentiment_hybrid.blend import Blend
from engine.recommenders.models.sentiment_hybrid.rehearsal import Recipe, Rehearsal
from engine.recommenders.settings import SentimentHybridSettings


class TimeHr(Blend):
    @staticmethod
    def recipe(options: SentimentHybridSettings, rehearsal: Rehearsal) -> Recipe:
        recipe = Recipe(options.content_weight, options.neighbours, half_life=None)
        return rehearsal.with_best_half_life(recipe) if options.decay == "fitted" else recipe

"""Content-based filtering (T1 alone): how the guest wrote of venues with the same tags."""

from engine.recommenders.models.sentiment_hybrid.blend import Blend
from engine.recommenders.models.sentiment_hybrid.holdout import Holdout, Recipe
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import SentimentHybridSettings


class Cb(Blend):
    @staticmethod
    def recipe(options: SentimentHybridSettings, holdout: Holdout) -> Recipe:
        return Recipe(content_weight=1.0, neighbours=options.neighbours)


ENTRY = Entry(
    Cb,
    title="CB",
    summary="How the guest wrote of venues with the same tags and dishes.",
    needs_text=True,
)

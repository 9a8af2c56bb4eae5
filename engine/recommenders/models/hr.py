"""The hybrid of CB and User-CF, with every review counting alike."""

from engine.recommenders.models.sentiment_hybrid.blend import Blend
from engine.recommenders.models.sentiment_hybrid.holdout import Holdout, Hyperparameters
from engine.recommenders.models.sentiment_hybrid.settings import SentimentHybridSettings
from engine.recommenders.protocol import Entry


class Hr(Blend):
    @staticmethod
    def parameters(options: SentimentHybridSettings, holdout: Holdout) -> Hyperparameters:
        return Hyperparameters(options.content_weight, options.neighbours)


ENTRY = Entry(
    Hr,
    settings=SentimentHybridSettings,
    title="HR",
    summary="CB and User-CF mixed. Like them, it reads sentiment and needs no stars.",
    needs_text=True,
)

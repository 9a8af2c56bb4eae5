"""Content-based filtering (T1 alone): how the guest wrote of venues with the same tags."""

from engine.recommenders.models.sentiment_hybrid.blend import Blend
from engine.recommenders.models.sentiment_hybrid.holdout import Holdout, Hyperparameters
from engine.recommenders.models.sentiment_hybrid.settings import SentimentHybridSettings
from engine.recommenders.protocol import Entry


class Cb(Blend):
    @staticmethod
    def parameters(options: SentimentHybridSettings, holdout: Holdout) -> Hyperparameters:
        return Hyperparameters(content_weight=1.0, neighbours=options.neighbours)


ENTRY = Entry(
    Cb,
    settings=SentimentHybridSettings,
    unused=("neighbours", "content_weight"),
    title="CB",
    summary="How the guest wrote of venues with the same tags and dishes.",
    needs_text=True,
)

"""User-based collaborative filtering (T2 alone): how the guest's nearest reviewers wrote of the venue."""

from engine.recommenders.models.sentiment_hybrid.blend import Blend
from engine.recommenders.models.sentiment_hybrid.holdout import Holdout, Hyperparameters
from engine.recommenders.models.sentiment_hybrid.settings import SentimentHybridSettings
from engine.recommenders.protocol import Entry


class UserCf(Blend):
    @staticmethod
    def parameters(options: SentimentHybridSettings, holdout: Holdout) -> Hyperparameters:
        return Hyperparameters(content_weight=0.0, neighbours=options.neighbours)


ENTRY = Entry(
    UserCf,
    settings=SentimentHybridSettings,
    unused=("content_weight",),
    title="User-CF",
    summary="How the most similar reviewers wrote of the venue.",
    needs_text=True,
)

"""The hybrid of CB and User-CF, with a neighbour's older reviews counting for less."""

from engine.recommenders.models.sentiment_hybrid.blend import Blend
from engine.recommenders.models.sentiment_hybrid.holdout import Holdout, Hyperparameters
from engine.recommenders.models.sentiment_hybrid.settings import SentimentHybridSettings
from engine.recommenders.protocol import Entry


class TimeHr(Blend):
    @staticmethod
    def parameters(options: SentimentHybridSettings, holdout: Holdout) -> Hyperparameters:
        parameters = Hyperparameters(options.content_weight, options.neighbours, half_life=None)
        return holdout.with_best_half_life(parameters) if options.decay == "fitted" else parameters


ENTRY = Entry(
    TimeHr,
    settings=SentimentHybridSettings,
    title="Time-HR",
    summary="HR in which older reviews count for less.",
    needs_text=True,
    search_space={"neighbours": [2, 4, 30], "content_weight": [0.0, 0.4, 0.7, 1.0]},
)

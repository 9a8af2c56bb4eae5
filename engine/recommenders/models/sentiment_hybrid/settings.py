"""The settings that CB, User-CF, HR and Time-HR share."""

from typing import ClassVar, Literal, Self

from pydantic import Field, PositiveInt

from engine.recommenders.adaptation import climb
from engine.recommenders.models.sentiment_hybrid.holdout import Holdout, Hyperparameters, PollSettings
from engine.recommenders.settings import ModelSettings
from engine.recommenders.validation import Validation


class SentimentHybridSettings(PollSettings, frozen=True):
    """The defaults are the Green Food paper's. K and w start there, and are chosen for HR."""

    key: ClassVar[str] = "sentiment_hybrid"
    ladders: ClassVar = {"neighbours": (1, 4, 12, 40), "content_weight": (0.1, 0.3, 0.5, 0.7, 0.9)}
    judged_by_stars: ClassVar[bool] = True

    neighbours: PositiveInt = 4
    """K: the nearest reviewers of a venue who vote on it."""
    content_weight: float = Field(0.7, ge=0, le=1)
    """w: CB's share of the hybrid."""
    decay: Literal["paper", "fitted"] = "paper"
    """exp(-age in calendar years), or the half-life that forecasts best within the training reviews."""

    def choose(self, validation: Validation, settings: ModelSettings) -> Self:
        holdout = Holdout.shared(validation.whole, self, seed=validation.seed)
        return climb(
            self, lambda tried: holdout.squared_errors(Hyperparameters(tried.content_weight, tried.neighbours))
        )

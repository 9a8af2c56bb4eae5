"""The settings that CB, User-CF, HR and Time-HR share."""

from datetime import date
from typing import ClassVar, Literal

from pydantic import Field, PositiveInt

from engine.recommenders.settings import Section


class SentimentHybridSettings(Section, frozen=True):
    """CB, User-CF, HR and Time-HR. The defaults are the Green Food paper's."""

    key: ClassVar[str] = "sentiment_hybrid"

    neighbours: PositiveInt = 4
    """K: the nearest reviewers of a venue who vote on it."""
    content_weight: float = Field(0.7, ge=0, le=1)
    """w: CB's share of the hybrid."""
    similarity: Literal["pearson", "cosine", "jaccard"] = "pearson"
    decay: Literal["paper", "fitted"] = "paper"
    """exp(-age in calendar years), or the half-life that forecasts best within the training reviews."""
    now: date | None = None
    """The day that ages count back from; None takes the last date in the data."""
    pool: PositiveInt = 50
    """Voters come from this many of a guest's nearest reviewers."""

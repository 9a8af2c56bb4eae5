"""Settings of the sentiment stage."""

from pydantic import BaseModel


class SentimentSettings(BaseModel, frozen=True, extra="forbid"):
    """Settings of the sentiment stage."""

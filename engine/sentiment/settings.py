"""Settings of the sentiment stage."""

from typing import Any

from pydantic import BaseModel, Field, model_validator


class SentimentSettings(BaseModel, frozen=True, extra="forbid"):
    """How the lexicon's words are learned from a corpus, and what a word counts."""

    sample_words: int = Field(
        default=1_000_000, ge=1, description="Words of review text that SO-PMI learns from, at most"
    )
    min_count: int = Field(default=10, ge=1, description="Reviews that must use a word before it can be learned")
    learned_weight: float = Field(
        default=0.25, ge=0, le=2, description="What a learned word counts; 0 turns learning off"
    )
    complaint_weight: float = Field(default=1.5, gt=0, le=5, description="What a complaint counts against equal praise")
    graded: bool = Field(default=True, description="Listed words count 0.5, 1 or 2 by strength; otherwise all count 1")

    @model_validator(mode="before")
    @classmethod
    def _as_stored(cls, values: Any) -> Any:
        """Format 1 stores `implied`, which no longer means anything."""
        return (
            {name: value for name, value in values.items() if name != "implied"} if isinstance(values, dict) else values
        )

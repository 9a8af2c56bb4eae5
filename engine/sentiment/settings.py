"""Settings of the sentiment stage."""

from pydantic import BaseModel, Field


class SentimentSettings(BaseModel, frozen=True, extra="forbid"):
    """How words are learned from a corpus, and what a word counts."""

    sample_words: int = Field(
        default=1_000_000, ge=1, description="Words of review text that SO-PMI learns from, at most"
    )
    min_count: int = Field(default=10, ge=1, description="Reviews that must use a word before it can be learned")
    learned_weight: float = Field(
        default=0.25, ge=0, le=2, description="What a learned word counts; 0 turns learning off"
    )
    complaint_weight: float = Field(default=1.5, gt=0, le=5, description="What a complaint counts against equal praise")
    graded: bool = Field(default=True, description="Listed words count 0.5, 1 or 2 by strength; otherwise all count 1")
    implied: bool = Field(default=True, description="Let the learned scorer judge clauses that hold no sentiment word")

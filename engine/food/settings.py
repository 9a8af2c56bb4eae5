"""Settings of the dish stage."""

from pydantic import BaseModel, Field


class FoodSettings(BaseModel, frozen=True, extra="forbid"):
    """Settings of the dish stage."""

    sample_words: int = Field(1_500_000, ge=1, description="Words of reviews in which new dishes are looked for")
    recogniser_words: int = Field(
        80_000, ge=0, description="Words of that sample that the recogniser reads; 0 leaves the vocabulary alone"
    )
    telling_dishes: int = Field(220, ge=1, description="Dishes kept for taste profiles")

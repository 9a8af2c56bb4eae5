"""Settings of the dish stage."""

from typing import Any

from pydantic import BaseModel, Field, model_validator


class FoodSettings(BaseModel, frozen=True, extra="forbid"):
    """Settings of the dish stage."""

    sample_words: int = Field(1_500_000, ge=1, description="Words of reviews in which new dishes are looked for")
    telling_dishes: int = Field(220, ge=1, description="Dishes kept for taste profiles")

    @model_validator(mode="before")
    @classmethod
    def _of_format_1(cls, given: Any) -> Any:
        """Analyses stored in format 1 have one more setting, which no longer means anything."""
        return {key: given[key] for key in given if key != "recogniser_words"} if isinstance(given, dict) else given

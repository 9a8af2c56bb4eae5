"""Settings of the personality stage."""

from typing import Literal

from pydantic import BaseModel, Field


class PersonalitySettings(BaseModel, frozen=True, extra="forbid"):
    """Settings of the personality stage."""

    model: Literal["compact", "transformer"] = "compact"
    folder: str | None = Field(None, description="A model from `aftertaste train personality`; else the shipped one")
    min_words: int | None = Field(None, ge=1, description="Fewest words for a profile; else the model's measured one")
    half_life_days: float | None = Field(None, gt=0, description="The age at which a fan counts half for a venue")
    weigh_helpful: bool = Field(False, description="Whether a fan counts more for a venue with each helpful vote")

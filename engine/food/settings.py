"""Settings of the dish stage."""

from pydantic import BaseModel


class FoodSettings(BaseModel, frozen=True, extra="forbid"):
    """Settings of the dish stage."""

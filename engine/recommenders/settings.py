"""Settings of the recommenders."""

from pydantic import BaseModel


class RecommenderSettings(BaseModel, frozen=True, extra="forbid"):
    """Settings of the recommenders."""

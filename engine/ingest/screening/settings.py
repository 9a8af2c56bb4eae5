"""Settings of the screening."""

from pydantic import BaseModel, Field


class ScreeningSettings(BaseModel, frozen=True, extra="forbid"):
    """Who is left out of the statistics and models. By default, only clear fakes."""

    leave_out_clear: bool = Field(default=True, description="Leave clear cases out; otherwise they are only flagged")
    min_reviews_per_reviewer: int = Field(default=1, ge=1, description="Reviewers with fewer reviews are left out")
    min_reviews_per_venue: int = Field(default=1, ge=1, description="Venues with fewer reviews are left out")


PAPER_PRESET = ScreeningSettings(min_reviews_per_reviewer=6, min_reviews_per_venue=50)
"""The minimums of the Personality Proxies paper."""

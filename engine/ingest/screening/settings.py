"""Settings of the screening."""

from pydantic import BaseModel


class ScreeningSettings(BaseModel, frozen=True, extra="forbid"):
    """Settings of the screening."""

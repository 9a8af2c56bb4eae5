"""Settings of the personality stage."""

from pydantic import BaseModel


class PersonalitySettings(BaseModel, frozen=True, extra="forbid"):
    """Settings of the personality stage."""

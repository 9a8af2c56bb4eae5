"""Settings of the topic model."""

from pydantic import BaseModel


class TopicSettings(BaseModel, frozen=True, extra="forbid"):
    """Settings of the topic model."""

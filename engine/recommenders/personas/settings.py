"""The settings of the personas."""

from typing import ClassVar

from pydantic import Field, PositiveFloat, PositiveInt

from engine.recommenders.settings import Section


class PersonaSettings(Section, frozen=True):
    """The personas and NMF-P. A count left as None is chosen to fit the size of the data."""

    key: ClassVar[str] = "personas"

    topics: int | None = Field(None, ge=2, le=200)
    count: int | None = Field(None, ge=2, le=200)
    """Of personas."""
    passes: PositiveInt = 10
    max_visits: PositiveInt = 100_000
    """Topics and centres are learned from a sample of guests with this many reviews in all."""
    factors: PositiveInt = 4
    """Of NMF-P's stars."""
    damping: PositiveFloat = 20.0
    """A persona's stars for a venue start as this many reviews like everyone else's."""

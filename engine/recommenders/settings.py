"""What the models' settings have in common. A model's file declares its own section; the registry joins them."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, Field, model_validator

from engine.recommenders.validation import Validation

Share = Annotated[float, Field(gt=0, le=1)]


class Section(BaseModel, frozen=True, extra="forbid"):
    """One model's settings, which cannot change and refuse unknown names."""

    key: ClassVar[str]
    """Its name among the recommenders' settings."""
    ladders: ClassVar[Mapping[str, Sequence[Any]]] = {}
    """The few sensitive settings, each with the values to choose from, in order. Its default is where to start.

    A setting that `choose` infers needs no values.
    """
    judged_by_stars: ClassVar[bool] = False
    """Whether choosing needs ratings."""

    adapt: tuple[str, ...] = ()
    """The settings still to be chosen from the data: unless given, the sensitive ones that were not set."""

    @model_validator(mode="before")
    @classmethod
    def _adapt_what_was_not_set(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        if unknown := set(given.get("adapt", ())) - set(cls.ladders):
            raise ValueError(f"{', '.join(sorted(unknown))} cannot be chosen from the data")
        return {"adapt": tuple(name for name in cls.ladders if name not in given)} | given

    def with_values(self, **values: object) -> Self:
        """A copy with these values set, so that they are no longer chosen from the data."""
        still_open = tuple(name for name in self.adapt if name not in values)
        return type(self)(**self.model_dump() | {"adapt": still_open} | values)

    def choose(self, validation: Validation, settings: "ModelSettings") -> Self:
        """A copy with the best values of the settings in `adapt`. A section with ladders must define it."""
        raise NotImplementedError


Kind = TypeVar("Kind", bound=Section)


class ModelSettings(BaseModel, frozen=True, extra="forbid"):
    """Every model's section, as a model sees them. The registry's `RecommenderSettings` adds a field for each."""

    def of(self, kind: type[Kind]) -> Kind:
        return getattr(self, kind.key)

    def with_section(self, section: Section) -> Self:
        return self.model_copy(update={section.key: section})

    def with_changes(self, section: str, **values: object) -> Self:
        """A copy in which one section has other values."""
        return self.with_section(getattr(self, section).with_values(**values))

"""What a user can tell the reader."""

import codecs
from datetime import date
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError, field_validator

from engine.errors import UserError
from engine.ingest.report import DateOrder, Report, TableKind
from engine.ingest.roles.catalogue import role_called


class Correction(BaseModel, frozen=True):
    """What the analyst said about one header: what its tables hold, and the column (or None) of some roles."""

    kind: TableKind | None = None
    columns: dict[str, str | None] = {}


class ReadOptions(BaseModel, frozen=True, extra="forbid"):
    columns: dict[str, str | None] = Field(default={}, description="A role's column, or None for no column")
    corrections: dict[str, Correction] = Field(
        default={}, description="Corrections for one header each, by its signature"
    )
    date_order: DateOrder | None = Field(default=None, description="How to read 03/04/2024, if the dates leave it open")
    export_date: date | None = Field(default=None, description='The day from which "3 weeks ago" is counted')
    rating_scale: float | None = Field(default=None, ge=1, le=1000, description="The best possible rating")
    venue_from: Literal["all", "file", "folder"] | None = Field(
        default=None, description="What is one venue, if no column says"
    )
    venue_name: str | None = Field(default=None, description="The restaurant's name, if no column gives it")
    branch_column: str | None = Field(
        default=None, description='The column that tells restaurants of one name apart; "" for none'
    )
    encoding: str | None = Field(default=None, description="The encoding of the text files")
    same_venues: dict[str, str] = Field(default={}, description="Venues to merge into others, by id or name")
    earlier: Report = Field(
        default=Report(), description="An analysis' report. Its sources' rating scales and date orders carry over"
    )

    @field_validator("columns")
    @classmethod
    def _by_role(cls, columns: dict[str, str | None]) -> dict[str, str | None]:
        return {role_called(role): name or None for role, name in columns.items()}

    @field_validator("encoding")
    @classmethod
    def _known_to_python(cls, encoding: str | None) -> str | None:
        try:
            "".encode(encoding or "utf-8")  # unlike lookup, this refuses codecs that are not for text
        except LookupError:
            raise ValueError(f'"{encoding}" is not known. Some that are: utf-8, cp1252, cp1251, gb18030.') from None
        return codecs.lookup(encoding).name if encoding else None

    @classmethod
    def checked(cls, **options: Any) -> "ReadOptions":
        """Options from a user; a wrong one is a UserError."""
        try:
            return cls(**options)
        except ValidationError as error:
            first = error.errors()[0]
            raise UserError(f"{first['loc'][0]}: {first['msg'].removeprefix('Value error, ')}") from error

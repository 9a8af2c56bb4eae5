"""`manifest.json`: what an analysis folder holds, and how far each stage has come."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints, ValidationError

from engine.analysis.settings import Settings
from engine.errors import UserError
from engine.files import replacing
from engine.recommenders.earlier_defaults import without_earlier_defaults

FORMAT_VERSION = 2  # a folder of format 1 is read as it is, and becomes one of format 2 when it is next changed
FILE_NAME = "manifest.json"

State = Literal["waiting", "running", "done", "skipped", "failed", "stopped"]
# The patterns keep a manifest from someone else from pointing outside its folder.
Subfolder = Annotated[str, StringConstraints(pattern=r"^(stages|models|batches)/\w+-\w+$")]
TableName = Annotated[str, StringConstraints(pattern=r"^\w+$")]


class Output(BaseModel):
    """What a stage wrote. A subfolder's name ends in the hash of everything that its content depends on."""

    folder: Subfolder
    tables: list[TableName] = []
    model: Subfolder | None = None
    batches: list[Subfolder] = []
    basis: str = ""  # the hash of what it depends on, but for added reviews
    uncorrected: str = ""  # the hash of what it depends on, but for corrections
    lineage: str = ""  # the hash of its method, and of the reviews that the text models learn from
    learned_from: int = 0  # the first row that did not exist when it was last made afresh
    through: int = 0  # the last addition at that time


class StageRecord(BaseModel):
    state: State = "waiting"
    reason: str = ""  # why it was skipped or failed; while it runs, what it is doing
    progress: float = 0
    seconds: float | None = None
    output: Output | None = None  # the last good one, kept while the stage runs again


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    name: str
    invented: bool = False  # the demo city
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    settings: Settings = Settings()
    n_reviews: int
    n_venues: int
    next_row: int = 0  # 0 in format 1, whose rows have no gaps
    additions: int = 0  # the number of the last one; the first import is 0
    fitted_through: int = 0  # the last addition that the text models learned from
    fitted_on: str = ""  # changes when reviews that they learned from are replaced, undone or erased
    corrections_learned: str = ""  # the hash of the corrections at the last refit that had any
    dataset: Output
    stages: dict[str, StageRecord] = {}

    @property
    def rows_given(self) -> int:
        return self.next_row or self.n_reviews

    def outputs(self) -> dict[str, Output]:
        return {name: record.output for name, record in self.stages.items() if record.output}


def read_manifest(folder: Path) -> Manifest:
    try:
        stored = json.loads((folder / FILE_NAME).read_bytes())
        if stored["format_version"] <= FORMAT_VERSION:
            if earlier := stored.get("settings", {}).get("recommenders"):
                stored["settings"]["recommenders"] = without_earlier_defaults(earlier)
            return Manifest.model_validate(stored)
    except (FileNotFoundError, NotADirectoryError):
        raise UserError(f"{folder} is not an analysis: it has no {FILE_NAME}.") from None
    except (json.JSONDecodeError, UnicodeDecodeError, ValidationError, KeyError, TypeError, AttributeError) as error:
        raise UserError(f"{folder} cannot be opened: its {FILE_NAME} is damaged or is not Aftertaste's.") from error
    raise UserError(f"{folder} was made by a newer Aftertaste (format {stored['format_version']}). Upgrade to open it.")


def write_manifest(folder: Path, manifest: Manifest) -> None:
    manifest.format_version = FORMAT_VERSION
    with replacing(folder / FILE_NAME) as draft:
        draft.write_text(manifest.model_dump_json(indent=1), encoding="utf-8")

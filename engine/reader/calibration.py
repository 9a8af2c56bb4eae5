"""What was chosen and measured on the development labels when the reader was trained."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel

WEIGHTS = Path(__file__).with_name("weights")
_FILE = "calibration.json"


class Calibration(BaseModel, frozen=True):
    thresholds: dict[str, float]  # the confidence from which a point of each kind counts
    suspected: float  # the student's confidence in an incident from which the teacher reads the sentence too
    student_languages: tuple[str, ...]
    complaint_f1: dict[str, float] = {}  # of each language that has labels on real reviews

    @classmethod
    def load(cls, folder: Path = WEIGHTS) -> Self:
        return cls.model_validate_json((folder / _FILE).read_bytes())

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")

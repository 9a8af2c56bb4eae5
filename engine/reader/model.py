"""The reader: the student reads everything that it can, and the teacher the rest."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from engine.reader.calibration import WEIGHTS, Calibration
from engine.reader.networks import Arrays, Teacher, empty_outputs
from engine.reader.pieces import Pieces, Vocabulary
from engine.reader.points import INCIDENT, KINDS
from engine.reader.reading import Reading
from engine.reader.student import Student
from engine.text.tokens import Tokens


class Reader:
    def __init__(self, folder: Path = WEIGHTS, calibration: Calibration | None = None) -> None:
        self.vocabulary = Vocabulary(folder)
        self.student, self.teacher = Student(folder, self.vocabulary), Teacher(folder, self.vocabulary)
        self.calibration = calibration or Calibration.load(folder)

    def read(self, tokens: Tokens, languages: Sequence[str]) -> Reading:
        """`languages` has an ISO 639-1 code for each text."""
        pieces, codes = self.vocabulary.cut(tokens), np.asarray(languages, str)
        distilled = np.isin(codes, self.calibration.student_languages)
        outputs = self.outputs(pieces, distilled[tokens.text_index[pieces.token[pieces.bounds[:-1]]]])
        return Reading(tokens, codes, pieces, outputs, np.array([self.calibration.thresholds[kind] for kind in KINDS]))

    def outputs(self, pieces: Pieces, for_student: NDArray[np.bool_]) -> Arrays:
        """Where both networks have read a sentence, its points' logits are their mean."""
        outputs = empty_outputs(pieces)
        self.student.read(pieces, np.flatnonzero(for_student), outputs)
        suspected = for_student & (
            expit(outputs.points[:, KINDS == INCIDENT].max(axis=1)) >= self.calibration.suspected
        )
        first = outputs.points[suspected]
        self.teacher.read(pieces, np.flatnonzero(suspected | ~for_student), outputs)
        outputs.points[suspected] = (outputs.points[suspected] + first) / 2
        return outputs


@cache
def shipped_reader() -> Reader:
    return Reader()

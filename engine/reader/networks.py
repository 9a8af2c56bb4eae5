"""Running an exported network over many sentences, and the teacher."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.processes import IMPORTING, map_together
from engine.reader.batching import by_length, pieces_of
from engine.reader.outputs import N_TAGS, OPINIONS, PER_PIECE, VECTOR_SIZE, Outputs
from engine.reader.pieces import Pieces, Vocabulary
from engine.reader.points import POINTS

Arrays = Outputs[NDArray[Any]]

_TEACHER_PIECES = 256  # in a batch: as many as stay in the processor's cache


def feed(inputs: NDArray[np.float32], capitalised: NDArray[np.bool_]) -> dict[str, NDArray[np.float32]]:
    """What the exported teacher takes for a batch of sentences."""
    return {"inputs": inputs, "capitalised": capitalised.astype(np.float32)}


class Network(ABC):
    """What it says of a sentence does not depend on the sentences read with it."""

    def __init__(self, folder: Path, vocabulary: Vocabulary) -> None:
        self.folder, self.vocabulary = folder, vocabulary
        self._sessions: dict[str, Any] = {}

    def inputs(self, ids: NDArray[np.int32]) -> NDArray[np.float32]:
        return self.vocabulary.vectors(ids)

    @abstractmethod
    def batches(self, lengths: NDArray[np.int64]) -> list[NDArray[np.int64]]:
        """Positions in `lengths`."""

    @abstractmethod
    def outputs(
        self, inputs: NDArray[np.float32], capitalised: NDArray[np.bool_], lengths: NDArray[np.int64]
    ) -> Arrays:
        """For one batch, whose pieces come sentence after sentence."""

    def read(self, pieces: Pieces, sentences: NDArray[np.int64], into: Arrays) -> None:
        """Fill the rows of `into` that belong to these sentences."""
        if not len(sentences):
            return
        lengths = np.diff(pieces.bounds)
        used = np.zeros(len(self.vocabulary), bool)
        used[pieces.ids[pieces_of(pieces.bounds, sentences)]] = True
        table, row = self.inputs(np.flatnonzero(used).astype(np.int32)), np.cumsum(used) - 1

        def run(batch: NDArray[np.int64]) -> None:
            these = sentences[batch]
            at = pieces_of(pieces.bounds, these)
            outputs = self.outputs(table.take(row[pieces.ids[at]], axis=0), pieces.capitalised[at], lengths[these])
            for name, whole, part in zip(Outputs._fields, into, outputs, strict=True):
                whole[at if name in PER_PIECE else these] = part

        map_together(run, self.batches(lengths[sentences]))

    def session(self, file: str) -> Any:
        with IMPORTING:
            from engine.reader.runtime import open_session

            if file not in self._sessions:
                self._sessions[file] = open_session(self.folder / file)
        return self._sessions[file]


class Teacher(Network):
    file = "teacher.onnx"

    def batches(self, lengths: NDArray[np.int64]) -> list[NDArray[np.int64]]:
        return by_length(lengths, _TEACHER_PIECES)

    def outputs(
        self, inputs: NDArray[np.float32], capitalised: NDArray[np.bool_], lengths: NDArray[np.int64]
    ) -> Arrays:
        grid = feed(inputs.reshape(len(lengths), lengths[0], -1), capitalised.reshape(len(lengths), -1))
        found = Outputs(*self.session(self.file).run(None, grid))
        return found._replace(**{name: np.vstack(getattr(found, name)) for name in PER_PIECE})


def empty_outputs(pieces: Pieces) -> Arrays:
    n = len(pieces.bounds) - 1
    return Outputs(
        points=np.zeros((n, len(POINTS)), np.float32),
        cues=np.zeros((n, len(POINTS)), np.uint8),
        sentiment=np.zeros(n, np.float32),
        vectors=np.zeros((n, VECTOR_SIZE), np.float32),
        tags=np.zeros((len(pieces.ids), N_TAGS), np.float32),
        opinions=np.zeros((len(pieces.ids), len(OPINIONS)), np.float32),
    )

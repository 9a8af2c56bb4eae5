"""Running the exported teacher and student."""

from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from engine.processes import map_together
from engine.reader.batching import by_length, piece_grid
from engine.reader.outputs import N_TAGS, OPINIONS, PER_PIECE, VECTOR_SIZE, Outputs
from engine.reader.pieces import Pieces, Vocabulary
from engine.reader.points import POINTS

Arrays = Outputs[NDArray[Any]]


def feed(inputs: NDArray[np.float32], capitalised: NDArray[np.bool_]) -> dict[str, NDArray[np.float32]]:
    """What an exported network takes for a batch of sentences."""
    return {"inputs": inputs, "capitalised": capitalised.astype(np.float32)}


class Network:
    """What it says of a sentence does not depend on the sentences read with it."""

    file: ClassVar[str]
    batch_pieces: ClassVar[int]  # as many as stay in the processor's cache

    def __init__(self, folder: Path, vocabulary: Vocabulary) -> None:
        self.folder, self.vocabulary = folder, vocabulary

    def inputs(self, ids: NDArray[np.int32]) -> NDArray[np.float32]:
        return self.vocabulary.vectors(ids)

    def read(self, pieces: Pieces, sentences: NDArray[np.int64], into: Arrays) -> None:
        """Fill the rows of `into` that belong to these sentences."""
        if not len(sentences):
            return
        lengths = np.diff(pieces.bounds)
        used = np.zeros(len(self.vocabulary), bool)
        used[pieces.ids[np.repeat(np.isin(np.arange(len(lengths)), sentences), lengths)]] = True
        table, row = self.inputs(np.flatnonzero(used).astype(np.int32)), np.cumsum(used) - 1
        session = self._session

        def run(batch: NDArray[np.int64]) -> None:
            these = sentences[batch]
            grid = piece_grid(pieces.bounds, these)
            outputs = session.run(None, feed(table[row[pieces.ids[grid]]], pieces.capitalised[grid]))
            for name, whole, part in zip(Outputs._fields, into, outputs, strict=True):
                whole[grid if name in PER_PIECE else these] = part

        map_together(run, by_length(lengths[sentences], self.batch_pieces))

    @cached_property
    def _session(self) -> Any:
        from engine.reader.runtime import open_session

        return open_session(self.folder / self.file)


class Teacher(Network):
    file = "teacher.onnx"
    batch_pieces = 256


class Student(Network):
    file = "student.onnx"
    inputs_file = "student_inputs.npz"
    batch_pieces = 1024

    def inputs(self, ids: NDArray[np.int32]) -> NDArray[np.float32]:
        stored = self._stored
        shifts = stored["shifts"][stored["rows"][ids]] * stored["step"]
        return np.tanh(self.vocabulary.vectors(ids) @ stored["projection"] + shifts)

    @cached_property
    def _stored(self) -> dict[str, NDArray[Any]]:
        with np.load(self.folder / self.inputs_file) as stored:
            return dict(stored)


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

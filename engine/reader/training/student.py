"""Distilling the student from the teacher's reading of many sentences."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import expit

from engine.reader import networks
from engine.reader.outputs import OUTSIDE
from engine.reader.pieces import Pieces, Vocabulary
from engine.reader.training.examples import Examples
from engine.reader.training.fitting import Progress, fit, tensor
from engine.reader.training.models import Logits, Student, StudentInputs

_RATE, _SHIFT_RATE = 3e-3, 6e-3
_BATCH_PIECES = 2048
_VECTOR_WEIGHT = 1.5
_FEWEST_USES = 15  # for a piece to get a shift of its own
_DROPPED_SHIFTS = 0.1  # so that the student can also read the pieces that have none
_CUE_FROM = 0.25


def taught(teacher: networks.Teacher, pieces: Pieces) -> Examples:
    """The sentences, with the teacher's reading of them."""
    lengths = np.diff(pieces.bounds)
    read = networks.empty_outputs(pieces)
    teacher.read(pieces, np.arange(len(lengths)), read)
    points = expit(read.points)
    return Examples(
        lengths,
        points.astype(np.float16),
        read.cues,
        read.cues + (points >= _CUE_FROM),
        read.sentiment.astype(np.float16),
        read.vectors.astype(np.float16),
        pieces.ids,
        pieces.capitalised,
        read.tags.astype(np.float16),
        (read.opinions * (1 - read.tags[:, [OUTSIDE]])).astype(np.float16),
    )


def shift_rows(examples: Examples, vocabulary: Vocabulary) -> NDArray[np.int32]:
    """Each piece's row among the student's shifts; 0 for a rare one."""
    frequent = np.bincount(examples.ids, minlength=len(vocabulary)) >= _FEWEST_USES
    return np.cumsum(frequent, dtype=np.int32) * frequent


def distil(
    examples: Examples,
    epochs: Sequence[NDArray[np.int64]],
    rows: NDArray[np.int32],
    vocabulary: Vocabulary,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[Student, StudentInputs]:
    student, inputs = Student(), StudentInputs(int(rows.max()))
    vectors = tensor(vocabulary.vectors(np.arange(len(vocabulary))))

    def forward(batch: Examples) -> Logits:
        ids, place = np.unique(batch.ids, return_inverse=True)
        shifted = rows[ids] * (rng.random(len(ids)) >= _DROPPED_SHIFTS)
        table = inputs(vectors[torch.from_numpy(ids)], torch.from_numpy(shifted))
        return student(torch.nn.functional.embedding(torch.from_numpy(place), table), tensor(batch.capitalised))

    groups = [{"params": student.parameters()}, {"params": inputs.projection.parameters(), "lr": 3 * _RATE}]
    optimisers = [
        torch.optim.AdamW(groups, lr=_RATE, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
        torch.optim.SparseAdam(inputs.shifts.parameters(), lr=_SHIFT_RATE),
    ]
    fit(
        forward,
        optimisers,
        examples,
        epochs,
        batch_pieces=_BATCH_PIECES,
        vector_weight=_VECTOR_WEIGHT,
        rng=rng,
        progress=progress,
    )
    return student.eval(), inputs

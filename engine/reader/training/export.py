"""Writing the trained networks as 8-bit ONNX files."""

import tempfile
import warnings
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from engine.reader import networks, runtime  # noqa: F401 (turns the telemetry off before the quantiser loads it)
from engine.reader.outputs import PER_PIECE, Outputs
from engine.reader.training.models import STUDENT_WIDTH, TEACHER_WIDTH, Logits, Student, StudentInputs, Teacher

_SATURATED = 30.0
_PINNED_WIDTH = STUDENT_WIDTH + 2


def _decoded(logits: Logits, points: Tensor) -> tuple[Tensor, ...]:
    """The fields of `Outputs`, given the sentences' logits of the points."""
    vectors, cues = nn.functional.normalize(logits.vectors), logits.points.argmax(dim=1)
    return points, cues, logits.sentiment, vectors, logits.tags.softmax(dim=2), logits.opinions.softmax(dim=2)


class _ExportedTeacher(nn.Module):
    def __init__(self, teacher: Teacher) -> None:
        super().__init__()
        self.teacher = teacher

    def forward(self, inputs: Tensor, capitalised: Tensor) -> tuple[Tensor, ...]:
        logits: Logits = self.teacher(inputs, capitalised)
        return _decoded(logits, logits.points.logsumexp(dim=1))


class _ExportedStudent(nn.Module):
    """The student's arithmetic, arranged for ONNX Runtime, whose sums are several times faster as matrix products.

    ONNX Runtime takes its 8-bit scales from the extremes of the whole batch. So each LSTM has two more inputs and
    units, which hold the lowest and highest value that any other can take: then a sentence reads the same whatever it
    is batched with. Their weights in the next layer are 0.
    """

    def __init__(self, student: Student) -> None:
        super().__init__()
        self.lower, self.upper = _pinned(student.lower), _pinned(student.upper)
        self.pool, self.heads = deepcopy(student.pool), deepcopy(student.heads)
        for layer in (self.pool[0], self.heads.pieces, self.heads.sentiment):
            layer.weight = nn.Parameter(_padded(layer.weight))

    def forward(self, inputs: Tensor, capitalised: Tensor) -> tuple[Tensor, ...]:
        ones = torch.ones_like(capitalised[:, :, None])
        inputs = torch.cat([inputs, capitalised[:, :, None], ones, -ones], dim=2)
        lower = self.lower(inputs.transpose(0, 1))[0]
        upper = self.upper(lower)[0]
        summing = ones[0].transpose(0, 1)  # (1, length)
        averaging = summing / summing.sum()
        means = [(averaging @ states.flatten(1)).reshape(-1, 2 * _PINNED_WIDTH) for states in (lower, upper)]
        vectors = self.heads.vectors(self.pool(torch.cat([(averaging @ inputs).flatten(1), *means], dim=1)))
        points, tags, opinions = self.heads.by_piece(self.heads.pieces(lower + upper).transpose(0, 1))
        logits = Logits(points, tags, opinions, self.heads.sentiment(means[0] + means[1])[:, 0], vectors)
        return _decoded(logits, (summing @ points.exp()).flatten(1).log())


def _padded(weight: Tensor) -> Tensor:
    """With two columns of zeros after each STUDENT_WIDTH columns."""
    return nn.functional.pad(weight.detach().unflatten(1, (-1, STUDENT_WIDTH)), (0, 2)).flatten(1)


def _pinned(narrow: nn.LSTM) -> nn.LSTM:
    lstm = nn.LSTM(narrow.input_size // STUDENT_WIDTH * _PINNED_WIDTH, _PINNED_WIDTH, bidirectional=True)
    for name, weight in lstm.named_parameters():
        learned = getattr(narrow, name).detach()
        gates = weight.detach().zero_().unflatten(0, (4, _PINNED_WIDTH))
        gates[:, :STUDENT_WIDTH] = (_padded(learned) if learned.ndim == 2 else learned).unflatten(0, (4, -1))
        if name.startswith("bias_ih"):
            gates[:, STUDENT_WIDTH:] = _SATURATED
            gates[2, -1] = -_SATURATED  # the last unit's cell gate
    return lstm


def export_teacher(teacher: Teacher, folder: Path) -> None:
    _export(_ExportedTeacher(teacher), TEACHER_WIDTH, "MatMul", folder / networks.Teacher.file)


def export_student(student: Student, inputs: StudentInputs, rows: NDArray[np.int32], folder: Path) -> None:
    """`rows` gives each piece's row among the shifts of `inputs`."""
    _export(_ExportedStudent(student), STUDENT_WIDTH - 1, "LSTM", folder / networks.Student.file)
    shifts = inputs.shifts.weight.detach().numpy()
    step = np.abs(shifts).max() / np.float32(127)
    np.savez_compressed(
        folder / networks.Student.inputs_file,
        projection=inputs.projection.weight.detach().numpy().T,
        shifts=np.rint(shifts / step).astype(np.int8),
        step=step,
        rows=rows,
    )


def _export(network: nn.Module, width: int, quantised: str, path: Path) -> None:
    from onnxruntime.quantization import quantize_dynamic

    axes = {name: [0, 1] if name in PER_PIECE else [0] for name in Outputs._fields}
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        exact = Path(scratch) / path.name
        torch.onnx.export(
            network.eval(),
            (torch.zeros(1, 5, width), torch.zeros(1, 5)),
            exact,
            input_names=["inputs", "capitalised"],
            output_names=list(Outputs._fields),
            dynamic_axes={"inputs": [0, 1], "capitalised": [0, 1], **axes},
            dynamo=False,  # the newer exporter unrolls an LSTM
        )
        # With 7-bit weights no sum overflows on processors that lack VNNI, so every machine reads alike.
        quantize_dynamic(exact, path, op_types_to_quantize=[quantised], per_channel=True, reduce_range=True)

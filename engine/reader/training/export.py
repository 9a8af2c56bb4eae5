"""Writing the trained networks as 8-bit ONNX files."""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from engine.reader import networks, runtime  # noqa: F401 (turns the telemetry off before the quantiser loads it)
from engine.reader.outputs import PER_PIECE, Outputs
from engine.reader.training.models import STUDENT_WIDTH, TEACHER_WIDTH, Logits, Student, StudentInputs, Teacher

_SATURATED = 30.0


class _Decoded(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, inputs: Tensor, capitalised: Tensor) -> tuple[Tensor, ...]:
        logits: Logits = self.network(inputs, capitalised)
        vectors = nn.functional.normalize(logits.vectors)
        points, cues = logits.points.logsumexp(dim=1), logits.points.argmax(dim=1)
        return points, cues, logits.sentiment, vectors, logits.tags.softmax(dim=2), logits.opinions.softmax(dim=2)


class _PinnedLSTM(nn.Module):
    """An LSTM with two more inputs and units, which hold the lowest and highest value that any other can take.

    ONNX Runtime takes its 8-bit scales from the extremes of the whole batch. With those pinned, a sentence reads the
    same whatever it is batched with.
    """

    def __init__(self, lstm: nn.LSTM) -> None:
        super().__init__()
        self.lstm = nn.LSTM(lstm.input_size + 2, STUDENT_WIDTH + 2, bidirectional=True)
        for name, weight in self.lstm.named_parameters():
            narrow = getattr(lstm, name).detach().unflatten(0, (4, STUDENT_WIDTH))
            gates = weight.detach().zero_().unflatten(0, (4, STUDENT_WIDTH + 2))
            gates[tuple(map(slice, narrow.shape))] = narrow
            if name.startswith("bias_ih"):
                gates[:, STUDENT_WIDTH:] = _SATURATED
                gates[2, -1] = -_SATURATED  # the last unit's cell gate

    def forward(self, inputs: Tensor) -> tuple[Tensor]:
        ones = torch.ones_like(inputs[:, :, :1])
        states = self.lstm(torch.cat([inputs, ones, -ones], dim=2))[0]
        return (torch.cat([states[:, :, :STUDENT_WIDTH], states[:, :, STUDENT_WIDTH + 2 : -2]], dim=2),)


def export_teacher(teacher: Teacher, folder: Path) -> None:
    _export(teacher, TEACHER_WIDTH, "MatMul", folder / networks.Teacher.file)


def export_student(student: Student, inputs: StudentInputs, rows: NDArray[np.int32], folder: Path) -> None:
    """`rows` gives each piece's row among the shifts of `inputs`."""
    pinned = Student()
    pinned.load_state_dict(student.state_dict())
    pinned.lower, pinned.upper = _PinnedLSTM(student.lower), _PinnedLSTM(student.upper)
    _export(pinned, STUDENT_WIDTH - 1, "LSTM", folder / networks.Student.file)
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
            _Decoded(network).eval(),
            (torch.zeros(1, 5, width), torch.zeros(1, 5)),
            exact,
            input_names=["inputs", "capitalised"],
            output_names=list(Outputs._fields),
            dynamic_axes={"inputs": [0, 1], "capitalised": [0, 1], **axes},
            dynamo=False,  # the newer exporter unrolls an LSTM
        )
        # With 7-bit weights no sum overflows on processors that lack VNNI, so every machine reads alike.
        quantize_dynamic(exact, path, op_types_to_quantize=[quantised], per_channel=True, reduce_range=True)

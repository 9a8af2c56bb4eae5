"""Writing the trained networks as 8-bit ONNX files."""

import tempfile
import warnings
from copy import deepcopy
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from torch import Tensor, nn

from engine.reader import lstm, networks, runtime  # noqa: F401 (turns the telemetry off before the quantiser loads it)
from engine.reader.outputs import PER_PIECE, Outputs
from engine.reader.student import GATES_FILE, HEADS_FILE, INPUTS_FILE, LAYER_FILES
from engine.reader.training.models import STUDENT_WIDTH, TEACHER_WIDTH, Logits, Student, StudentInputs, Teacher

# With 7-bit weights no sum overflows on processors that lack VNNI, so every machine reads alike.
_LARGEST_WEIGHT = 64


def _decoded(sentiment: Tensor, vectors: Tensor, tags: Tensor, opinions: Tensor) -> tuple[Tensor, ...]:
    """The last four fields of `Outputs`."""
    return sentiment, nn.functional.normalize(vectors), tags.softmax(dim=-1), opinions.softmax(dim=-1)


class _ExportedTeacher(nn.Module):
    def __init__(self, teacher: Teacher) -> None:
        super().__init__()
        self.teacher = teacher

    def forward(self, inputs: Tensor, capitalised: Tensor) -> tuple[Tensor, ...]:
        logits: Logits = self.teacher(inputs, capitalised)
        others = _decoded(logits.sentiment, logits.vectors, logits.tags, logits.opinions)
        return logits.points.logsumexp(dim=1), logits.points.argmax(dim=1), *others


class _StudentHeads(nn.Module):
    """From each piece's states, and each sentence's means of the inputs and of both layers. Points come as odds."""

    def __init__(self, student: Student) -> None:
        super().__init__()
        self.pool, self.heads = deepcopy(student.pool), deepcopy(student.heads)
        for layer in (self.pool[0], self.heads.pieces, self.heads.sentiment):
            layer.weight = nn.Parameter(_padded(layer.weight))

    def forward(self, states: Tensor, means: Tensor) -> tuple[Tensor, ...]:
        points, tags, opinions = self.heads.by_piece(self.heads.pieces(states))
        _, lower, upper = means.split([lstm.WIDTH, 2 * lstm.WIDTH, 2 * lstm.WIDTH], dim=1)
        sentiment, vectors = self.heads.sentiment(lower + upper)[:, 0], self.heads.vectors(self.pool(means))
        return points.exp(), *_decoded(sentiment, vectors, tags, opinions)


def _padded(weight: Tensor) -> Tensor:
    """With zeros after each STUDENT_WIDTH columns."""
    blocks = weight.detach().unflatten(-1, (-1, STUDENT_WIDTH))
    return nn.functional.pad(blocks, (0, lstm.WIDTH - STUDENT_WIDTH)).flatten(-2)


def export_teacher(teacher: Teacher, folder: Path) -> None:
    from onnxruntime.quantization import quantize_dynamic

    examples = {"inputs": torch.zeros(1, 5, TEACHER_WIDTH), "capitalised": torch.zeros(1, 5)}
    axes = {name: [0, 1] if name in (*examples, *PER_PIECE) else [0] for name in (*examples, *Outputs._fields)}
    with tempfile.TemporaryDirectory() as scratch:
        exact, path = Path(scratch) / networks.Teacher.file, folder / networks.Teacher.file
        _trace(_ExportedTeacher(teacher), examples, axes, exact)
        quantize_dynamic(exact, path, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True)


def export_student(student: Student, inputs: StudentInputs, rows: NDArray[np.int32], folder: Path) -> None:
    """`rows` gives each piece's row among the shifts of `inputs`."""
    gates = {name: _export_layer(getattr(student, name), folder / file) for name, file in LAYER_FILES.items()}
    np.savez(folder / GATES_FILE, allow_pickle=False, **gates)
    examples = {"states": torch.zeros(5, 2 * lstm.WIDTH), "means": torch.zeros(2, 5 * lstm.WIDTH)}
    axes = {name: [0] for name in (*examples, "odds", *Outputs._fields[2:])}
    _trace(_StudentHeads(student), examples, axes, folder / HEADS_FILE)
    shifts = inputs.shifts.weight.detach().numpy()
    step = np.abs(shifts).max() / np.float32(127)
    np.savez_compressed(
        folder / INPUTS_FILE,
        projection=inputs.projection.weight.detach().numpy().T,
        shifts=np.rint(shifts / step).astype(np.int8),
        step=step,
        rows=rows,
    )


def _export_layer(layer: nn.LSTM, path: Path) -> NDArray[np.float32]:
    """Write the layer's four integer products. Returns each direction's scales and biases, as `lstm` takes them."""
    matrices, weights = [], []
    for direction in ("l0", "l0_reverse"):
        own = [_padded(_padded(getattr(layer, f"weight_{part}_{direction}")).T).numpy() for part in ("ih", "hh")]
        scales = [np.abs(matrix).max(axis=0).clip(1e-9) / _LARGEST_WEIGHT for matrix in own]
        matrices += [np.rint(matrix / scale).astype(np.int8) for matrix, scale in zip(own, scales, strict=True)]
        biases = _padded(getattr(layer, f"bias_ih_{direction}") + getattr(layer, f"bias_hh_{direction}")).numpy()
        weights.append(np.vstack([np.array(scales) / lstm.STEPS, biases]) * np.repeat([0.5, 0.5, 1, 0.5], lstm.WIDTH))

    graph = helper.make_graph([], path.stem, [], [], [numpy_helper.from_array(np.array(lstm.ZERO, np.uint8), "zero")])
    for name, matrix in zip(lstm.PRODUCTS, matrices, strict=True):
        graph.initializer.append(numpy_helper.from_array(matrix, f"{name}_weights"))
        graph.node.append(helper.make_node("MatMulInteger", [name, f"{name}_weights", "zero"], [f"{name}_product"]))
        graph.input.append(helper.make_tensor_value_info(name, onnx.TensorProto.UINT8, ["n", len(matrix)]))
        graph.output.append(helper.make_tensor_value_info(f"{name}_product", onnx.TensorProto.INT32, None))
    onnx.save(helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 17)]), path)
    return np.array(weights, np.float32)


def _trace(network: nn.Module, examples: dict[str, Tensor], axes: dict[str, list[int]], path: Path) -> None:
    """`axes` has the free axes of each input, and then of each output."""
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            tuple(examples.values()),
            path,
            input_names=list(examples),
            output_names=list(axes)[len(examples) :],
            dynamic_axes=axes,
            dynamo=False,  # the newer exporter needs another package
        )

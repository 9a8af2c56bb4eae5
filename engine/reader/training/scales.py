"""Fixed 8-bit scales for the teacher.

ONNX Runtime would take each layer's scale from the extremes of the whole batch, and a sentence's reading would then
depend on the others. Its own static quantiser also rounds each layer's output, which costs accuracy.
"""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from engine.reader.batching import piece_grid
from engine.reader.networks import Teacher, feed
from engine.reader.pieces import Vocabulary
from engine.reader.runtime import open_session
from engine.reader.training.examples import Examples

_UNCLIPPED = 0.9  # the share of sentences that fit a layer's range; a wider range is a coarser one


def fix_scales(folder: Path, vocabulary: Vocabulary, sample: Examples) -> None:
    """Rewrite the exported teacher, with the scales that suit the sample."""
    path = folder / Teacher.file
    grids = (piece_grid(sample.bounds, np.array([sentence])) for sentence in np.flatnonzero(sample.lengths))
    sentences = (feed(vocabulary.vectors(sample.ids[grid]), sample.capitalised[grid]) for grid in grids)
    model = onnx.load(path)
    graph = model.graph
    quantisers = [node for node in graph.node if node.op_type == "DynamicQuantizeLinear"]
    names = [name for node in quantisers for name in node.output[1:]]
    graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    onnx.save(model, path)
    session = open_session(path)
    scales, zeros = np.array([session.run(names, each) for each in sentences], float).reshape(-1, len(quantisers), 2).T
    below, above = (np.quantile(scales * steps, _UNCLIPPED, axis=1) for steps in (zeros, 255 - zeros))
    del graph.output[-len(names) :]
    for node, low, span in zip(quantisers, below, below + above, strict=True):
        values = np.float32(span / 255), np.uint8(round(255 * low / span))
        graph.initializer.extend(map(numpy_helper.from_array, map(np.asarray, values), node.output[1:]))
        node.op_type = "QuantizeLinear"
        node.input.extend(node.output[1:])
        del node.output[1:]
    _fuse(graph)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    onnx.save(model, path)


def _fuse(graph: onnx.GraphProto) -> None:
    """Multiply, rescale and add the bias in one step, which ONNX Runtime arranges by itself only for dynamic scales."""
    maker = {name: node for node in graph.node for name in node.output}
    reader = {name: node for node in graph.node for name in node.input}
    for product in [node for node in graph.node if node.op_type == "MatMulInteger"]:
        cast = reader[product.output[0]]
        rescale = reader[cast.output[0]]
        scales, add = maker[rescale.input[1]], reader[rescale.output[0]]
        [bias] = set(add.input) - {rescale.output[0]}
        inputs = [*product.input[:2], *scales.input, *product.input[2:], bias]
        add.CopyFrom(helper.make_node("MatMulIntegerToFloat", inputs, add.output, add.name, domain="com.microsoft"))
        for node in (product, cast, rescale, scales):
            graph.node.remove(node)

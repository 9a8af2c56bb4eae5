"""The student's LSTM layers: ONNX Runtime multiplies the 8-bit matrices, and Numba does the rest.

ONNX Runtime's own LSTM spends as long on its gates as on its products, and takes its 8-bit scales from the whole batch.
Here all that goes into a product lies between -1 and 1, so one fixed scale serves, and a sentence reads the same
whatever it is batched with. Sentence `s` of a batch holds the pieces `bounds[s]:bounds[s + 1]`.
"""

from typing import Any

import numpy as np
from numba import njit

WIDTH = 128  # units each way, with padding; as a constant it lets the compiler unroll the loops
ZERO, STEPS = 128, 127  # a value v is the byte ZERO + STEPS * v
PRODUCTS = ("forward_inputs", "forward_hidden", "backward_inputs", "backward_hidden")  # what a layer's file multiplies

_real = np.float32
_compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath=True)


def run_layer(
    session: Any, weights: np.ndarray, inputs: np.ndarray, bounds: np.ndarray, states: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Read the bytes `inputs` both ways, and add each piece's state to `states`. The longest sentence comes first.

    Returns the states as bytes (n_pieces, 2 * WIDTH), and their sums (n_sentences, 2 * WIDTH).
    """
    lengths = np.diff(bounds)
    # Step t reads the piece t from the start, and t from the end, of each sentence that is long enough.
    steps, sentences = np.nonzero(np.arange(lengths[0])[:, None] < lengths)
    ahead, back = bounds[sentences] + steps, bounds[sentences + 1] - 1 - steps
    cells, hidden = np.zeros((2, len(lengths), WIDTH), _real), np.full((2, len(lengths), WIDTH), ZERO, np.uint8)
    states = states.reshape(-1, 2, WIDTH)
    codes, sums = np.empty(states.shape, np.uint8), np.zeros((len(lengths), 2, WIDTH), _real)
    inputs_ahead, inputs_back, first = inputs[ahead], inputs[back], 0
    for n in np.bincount(steps).tolist():
        now, first = slice(first, first + n), first + n
        factors = inputs_ahead[now], hidden[0, :n], inputs_back[now], hidden[1, :n]
        products = session.run(None, dict(zip(PRODUCTS, factors, strict=True)))
        _step(*products[:2], weights[0], ahead[now], cells[0], hidden[0], 0, codes, states, sums)
        _step(*products[2:], weights[1], back[now], cells[1], hidden[1], 1, codes, states, sums)
    return codes.reshape(-1, 2 * WIDTH), sums.reshape(-1, 2 * WIDTH)


@_compiled
def _tanh(x: np.float32) -> np.float32:
    """Lambert's continued fraction, right to 0.0001. Unlike the library's, it compiles to vector instructions."""
    x = min(max(x, _real(-4.97)), _real(4.97))
    square = x * x
    above = _real(135135) + square * (_real(17325) + square * (_real(378) + square))
    return x * above / (_real(135135) + square * (_real(62370) + square * (_real(3150) + square * _real(28))))


@_compiled
def _byte(value: np.float32) -> np.uint8:
    return np.uint8(np.int32(value * _real(STEPS) + _real(ZERO + 0.5)))


@_compiled
def encode(
    inputs: np.ndarray, capitalised: np.ndarray, bounds: np.ndarray, codes: np.ndarray, sums: np.ndarray
) -> None:
    """Each piece's inputs and capital go into `codes` (n_pieces, WIDTH), and add to `sums` (n_sentences, WIDTH)."""
    last = inputs.shape[1]
    for s in range(len(sums)):
        for piece in range(bounds[s], bounds[s + 1]):
            for unit in range(last):
                codes[piece, unit] = _byte(inputs[piece, unit])
                sums[s, unit] += inputs[piece, unit]
            codes[piece, last] = _byte(_real(capitalised[piece]))
            sums[s, last] += _real(capitalised[piece])


@_compiled
def _step(
    of_inputs: np.ndarray,
    of_hidden: np.ndarray,
    weights: np.ndarray,
    pieces: np.ndarray,
    cells: np.ndarray,
    hidden: np.ndarray,
    way: int,
    codes: np.ndarray,
    states: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Move one direction of a layer on by a piece, in each of the first `len(pieces)` sentences.

    `of_inputs` and `of_hidden` (n, 4 * WIDTH) are the integer products, for the input, forget, cell and output gates.
    `weights` (3, 4 * WIDTH) has the scale of each, and the biases; a logistic gate's are halved, to go through tanh.
    Updates `cells` and the bytes `hidden` (n_sentences, WIDTH). At this `way`, the new state goes into the bytes
    `codes`, and is added to `states` (n_pieces, 2, WIDTH) and `sums` (n_sentences, 2, WIDTH).
    """
    gates, new, half = np.empty(4 * WIDTH, _real), np.empty(WIDTH, _real), _real(0.5)
    for s in range(len(pieces)):
        for k in range(4 * WIDTH):
            total = _real(of_inputs[s, k]) * weights[0, k] + _real(of_hidden[s, k]) * weights[1, k] + weights[2, k]
            gates[k] = _tanh(total)
        for unit in range(WIDTH):
            admitted, kept = half * gates[unit] + half, half * gates[WIDTH + unit] + half
            cells[s, unit] = cell = kept * cells[s, unit] + admitted * gates[2 * WIDTH + unit]
            new[unit] = (half * gates[3 * WIDTH + unit] + half) * _tanh(cell)
        piece = pieces[s]
        for unit in range(WIDTH):
            hidden[s, unit] = codes[piece, way, unit] = _byte(new[unit])
        for unit in range(WIDTH):
            states[piece, way, unit] += new[unit]
            sums[s, way, unit] += new[unit]


@_compiled
def pool(odds: np.ndarray, bounds: np.ndarray, sums: np.ndarray, highest: np.ndarray, cues: np.ndarray) -> None:
    """Of each sentence's `odds` (n_pieces, n_points): their sum, the highest, and the piece that has it."""
    for s in range(len(sums)):
        for piece in range(bounds[s], bounds[s + 1]):
            place = np.int32(piece - bounds[s])
            for point in range(odds.shape[1]):
                value = odds[piece, point]
                sums[s, point] += value
                cues[s, point] = place if value > highest[s, point] else cues[s, point]
                highest[s, point] = max(value, highest[s, point])

"""The student's arithmetic between its matrix products, compiled by Numba.

ONNX Runtime's own LSTM spends as long on its gates as on its products, and takes its 8-bit scales from the whole batch.
Here all that goes into a product lies between -1 and 1, so one fixed scale serves, and a sentence reads the same
whatever it is batched with. Sentence `s` of a batch holds the pieces `bounds[s]:bounds[s + 1]`.
"""

import numpy as np
from numba import njit

WIDTH = 128  # units each way, with padding; as a constant it lets the compiler unroll the loops
ZERO, STEPS = 128, 127  # a value v is the byte ZERO + STEPS * v

_real = np.float32
_compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath=True)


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
def step(
    of_inputs: np.ndarray,
    of_hidden: np.ndarray,
    weights: np.ndarray,
    pieces: np.ndarray,
    cells: np.ndarray,
    hidden: np.ndarray,
    first: int,
    codes: np.ndarray,
    states: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Move one direction of a layer on by a piece, in each of the first `len(pieces)` sentences.

    `of_inputs` and `of_hidden` (n, 4 * WIDTH) are the integer products, for the input, forget, cell and output gates.
    `weights` (3, 4 * WIDTH) has the scale of each, and the biases; a logistic gate's are halved, to go through tanh.
    Updates `cells` and the bytes `hidden` (n_sentences, WIDTH). From column `first`, the new state goes into the bytes
    `codes`, and is added to `states` (n_pieces, 2 * WIDTH) and `sums` (n_sentences, 2 * WIDTH).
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
        code, state, summed = codes[pieces[s], first:], states[pieces[s], first:], sums[s, first:]
        for unit in range(WIDTH):
            hidden[s, unit] = code[unit] = _byte(new[unit])
        for unit in range(WIDTH):
            state[unit] += new[unit]
            summed[unit] += new[unit]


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

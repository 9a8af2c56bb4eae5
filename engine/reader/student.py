"""Running the exported student: two bidirectional LSTM layers, and the heads."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.reader.batching import longest_first
from engine.reader.networks import Arrays, Network
from engine.reader.outputs import Outputs

INPUTS_FILE, GATES_FILE, HEADS_FILE = "student_inputs.npz", "student_gates.npz", "student_heads.onnx"
LAYER_FILES = {"lower": "student_lower.onnx", "upper": "student_upper.onnx"}
PRODUCTS = ("forward_inputs", "forward_hidden", "backward_inputs", "backward_hidden")  # what a layer's file multiplies
_BATCH_SENTENCES = 128  # the products of so many stay in the processor's cache


class Student(Network):
    def inputs(self, ids: NDArray[np.int32]) -> NDArray[np.float32]:
        stored = self._stored
        shifts = stored["shifts"][stored["rows"][ids]] * stored["step"]
        return np.tanh(self.vocabulary.vectors(ids) @ stored["projection"] + shifts)

    def batches(self, lengths: NDArray[np.int64]) -> list[NDArray[np.int64]]:
        return longest_first(lengths, _BATCH_SENTENCES)

    def outputs(
        self, inputs: NDArray[np.float32], capitalised: NDArray[np.bool_], lengths: NDArray[np.int64]
    ) -> Arrays:
        from engine.reader import lstm  # imports Numba, which a file in the teacher's languages does not need

        n, bounds, width = len(lengths), np.append(0, np.cumsum(lengths)), lstm.WIDTH
        codes, sums = np.full((len(inputs), width), lstm.ZERO, np.uint8), [np.zeros((n, width), np.float32)]
        lstm.encode(inputs, capitalised, bounds, codes, sums[0])

        # Step t reads the piece t from the start, and t from the end, of each sentence that is long enough.
        steps, sentences = np.nonzero(np.arange(lengths[0])[:, None] < lengths)
        forward, backward = bounds[sentences] + steps, bounds[sentences + 1] - 1 - steps
        stops = np.cumsum(np.bincount(steps)).tolist()
        states = np.zeros((len(inputs), 2 * width), np.float32)
        for layer, file in LAYER_FILES.items():
            multiply, (forward_weights, backward_weights) = self.session(file).run, self._stored[layer]
            ahead, back, codes = codes[forward], codes[backward], np.empty(states.shape, np.uint8)
            sums.append(np.zeros((n, 2 * width), np.float32))
            onward, homeward = (
                (
                    np.zeros((n, width), np.float32),
                    np.full((n, width), lstm.ZERO, np.uint8),
                    first,
                    codes,
                    states,
                    sums[-1],
                )
                for first in (0, width)
            )
            for start, stop in zip([0, *stops], stops, strict=False):
                factors = ahead[start:stop], onward[1][: stop - start], back[start:stop], homeward[1][: stop - start]
                products = multiply(None, dict(zip(PRODUCTS, factors, strict=True)))
                lstm.step(*products[:2], forward_weights, forward[start:stop], *onward)
                lstm.step(*products[2:], backward_weights, backward[start:stop], *homeward)

        means = np.hstack(sums) / lengths[:, None].astype(np.float32)
        odds, *others = self.session(HEADS_FILE).run(None, {"states": states, "means": means})
        totals, highest = np.zeros((2, n, odds.shape[1]), np.float32)
        cues = np.zeros(totals.shape, np.int32)
        lstm.pool(odds, bounds, totals, highest, cues)
        return Outputs(np.log(totals), cues, *others)

    @cached_property
    def _stored(self) -> dict[str, NDArray[Any]]:
        with np.load(self.folder / INPUTS_FILE) as inputs, np.load(self.folder / GATES_FILE) as gates:
            return {**inputs, **gates}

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

        n, bounds = len(lengths), np.append(0, np.cumsum(lengths))
        codes = np.full((len(inputs), lstm.WIDTH), lstm.ZERO, np.uint8)
        states, sums = np.zeros((len(inputs), 2 * lstm.WIDTH), np.float32), np.zeros((n, lstm.WIDTH), np.float32)
        lstm.encode(inputs, capitalised, bounds, codes, sums)
        for layer, file in LAYER_FILES.items():
            codes, own_sums = lstm.run_layer(self.session(file), self._stored[layer], codes, bounds, states)
            sums = np.hstack([sums, own_sums])

        means = sums / lengths[:, None].astype(np.float32)
        odds, *others = self.session(HEADS_FILE).run(None, {"states": states, "means": means})
        totals, highest = np.zeros((2, n, odds.shape[1]), np.float32)
        cues = np.zeros(totals.shape, np.int32)
        lstm.pool(odds, bounds, totals, highest, cues)
        return Outputs(np.log(totals), cues, *others)

    @cached_property
    def _stored(self) -> dict[str, NDArray[Any]]:
        with np.load(self.folder / INPUTS_FILE) as inputs, np.load(self.folder / GATES_FILE) as gates:
            return {**inputs, **gates}

"""ONNX Runtime, with its telemetry off. Import it from here only: the switch is read when the library loads."""

import os
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()  # for a program that had imported it already


def open_session(path: Path) -> onnxruntime.InferenceSession:
    """A session on one thread. Whole batches run side by side, which is faster than sharing each out."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    slower = {"SkipLayerNormFusion"}  # the fused step takes five times as long as its two parts
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"], disabled_optimizers=slower)

"""Choosing the reader's thresholds on the development labels."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from engine.reader.model import CALIBRATION_FILE, Calibration, Reader
from engine.reader.points import COMPLAINT, INCIDENT, KINDS, PRAISE
from engine.reader.training.examples import labelled, whole_texts

# The languages with enough text to distil on. The teacher reads the others.
STUDENT_LANGUAGES = ("de", "en", "fr", "id", "ko", "pt")
SUSPECTED = 0.05
# The F-score's beta. A missed incident costs more than a false alarm; a wrong quote more than a missed remark.
_RECALL_WEIGHT = {COMPLAINT: 0.9, INCIDENT: 1.5, PRAISE: 0.8}
_CANDIDATES = np.arange(0.1, 0.9, 0.025).round(3)
_NEIGHBOURS = 5  # candidates over which the scores are averaged, since they are noisy


def confidences(reader: Reader, labels: pd.DataFrame) -> NDArray[np.float32]:
    """(n_sentences, n_points), with each labelled sentence read whole."""
    examples, pieces, _ = whole_texts(labels["text"].tolist(), reader.vocabulary)
    pieces = replace(pieces, ids=examples.ids, capitalised=examples.capitalised, bounds=examples.bounds)
    return expit(
        reader.outputs(pieces, labels["language"].isin(reader.calibration.student_languages).to_numpy()).points
    )


def f_score(found: NDArray[np.bool_], right: NDArray[np.bool_], beta: float = 1.0) -> float:
    return float((1 + beta**2) * (found & right).sum() / max(beta**2 * right.sum() + found.sum(), 1))


def calibrate(folder: Path, labels: pd.DataFrame) -> Calibration:
    """Write the thresholds that score best by review. Whole reviews hold few incidents, so there all labels count."""
    draft = Calibration(thresholds={}, suspected=SUSPECTED, student_languages=STUDENT_LANGUAGES)
    reader, real = Reader(folder, draft), labels[labels["development"] & (labels["drawn"] != "written")]
    found, right = confidences(reader, real), labelled(real, reader.vocabulary).points.astype(np.float32)
    thresholds = {}
    for kind, beta in _RECALL_WEIGHT.items():
        rows = ((real["drawn"] == "review") | (kind == INCIDENT)).to_numpy()
        ours, theirs = (
            pd.DataFrame(side[rows][:, kind == KINDS]).groupby(real["review"].to_numpy()[rows]).max().to_numpy()
            for side in (found, right)
        )
        scores = pd.Series([f_score(ours >= candidate, theirs > 0, beta) for candidate in _CANDIDATES], _CANDIDATES)
        thresholds[kind] = float(scores.rolling(_NEIGHBOURS, center=True).mean().idxmax())
    chosen = draft.model_copy(update={"thresholds": thresholds})
    (folder / CALIBRATION_FILE).write_text(chosen.model_dump_json(indent=2) + "\n", encoding="utf-8")
    return chosen

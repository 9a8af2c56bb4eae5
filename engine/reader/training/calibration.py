"""Choosing the reader's thresholds on the development labels."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from engine.reader.calibration import Calibration
from engine.reader.model import Reader
from engine.reader.points import COMPLAINT, INCIDENT, KINDS, PRAISE
from engine.reader.training.examples import labelled, whole_texts

# The languages with enough text to distil on. The teacher reads the others.
STUDENT_LANGUAGES = ("de", "en", "fr", "id", "ko", "pt")
SUSPECTED = 0.1  # a lower one doubles the rereading and finds no more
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


def by_review(values: NDArray[np.floating], labels: pd.DataFrame, kind: str) -> pd.DataFrame:
    """A row per language and review, and a column per point of this kind: the highest value among its sentences."""
    return pd.DataFrame(values[:, kind == KINDS], labels.index).groupby([labels["language"], labels["review"]]).max()


def calibrate(folder: Path, labels: pd.DataFrame) -> Calibration:
    """Write the thresholds that score best by review. Whole reviews hold few incidents, so there all labels count."""
    draft = Calibration(thresholds={}, suspected=SUSPECTED, student_languages=STUDENT_LANGUAGES)
    reader, real = Reader(folder, draft), labels[labels["development"] & (labels["drawn"] != "written")]
    sides = confidences(reader, real), labelled(real, reader.vocabulary).points.astype(np.float32)
    whole = (real["drawn"] == "review").to_numpy()
    thresholds = {}
    for kind, beta in _RECALL_WEIGHT.items():
        rows = whole | (kind == INCIDENT)
        found, right = (by_review(side[rows], real[rows], kind).to_numpy() for side in sides)
        scores = pd.Series([f_score(found >= candidate, right > 0, beta) for candidate in _CANDIDATES], _CANDIDATES)
        thresholds[kind] = float(scores.rolling(_NEIGHBOURS, center=True).mean().idxmax())

    ours, theirs = (by_review(side[whole], real[whole], COMPLAINT) >= thresholds[COMPLAINT] for side in sides)
    complaint_f1 = {
        language: round(f_score(ours.loc[language].to_numpy(), theirs.loc[language].to_numpy()), 2)
        for language in ours.index.unique("language")
    }
    chosen = draft.model_copy(update={"thresholds": thresholds, "complaint_f1": complaint_f1})
    chosen.save(folder)
    return chosen

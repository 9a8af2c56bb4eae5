"""From labelled files to a model folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from engine.errors import UserError
from engine.personality.calibration import probability
from engine.personality.files import SHIPPED, copy_part, weights_path, write_report
from engine.personality.model import FamilyModel
from engine.personality.terms import count_terms
from engine.personality.training.anchors import make_anchors
from engine.personality.training.corpus import Corpus, read_corpus
from engine.personality.training.fit import Progress, fit_family
from engine.personality.training.measures import auc_intervals, calibration_error
from engine.personality.traits import FAMILIES, FAMILY_NAMES
from engine.text.tokens import tokenize

MAX_AUTHORS = 15_000  # the Gram matrices take about 30 bytes for each pair of authors


def train(
    files: Sequence[Path],
    folder: Path,
    *,
    review_sets: Sequence[pd.DataFrame] = (),
    seed: int = 0,
    progress: Progress = lambda message: None,
) -> dict[str, dict[str, Any]]:
    """Train each family that `files` label, and return their reports.

    A family that no file labels stays as it is in `folder`, or is copied from the shipped model.
    """
    corpora = [read_corpus(path) for path in files]
    by_family = {family: own for family in FAMILIES if (own := [c for c in corpora if c.family == family])}
    for family, own in by_family.items():
        if sum((~corpus.held_out).sum() for corpus in own) > MAX_AUTHORS:
            raise UserError(f"{FAMILY_NAMES[family]} can be trained on {MAX_AUTHORS:,} authors at most: give a sample.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"The folder {folder} cannot be made: {error.strerror}.") from error

    anchors = make_anchors(review_sets, seed=seed)
    reports = {}
    for family, own in by_family.items():
        model, report = fit_family(own, anchors, seed=seed, progress=progress)
        model.save(weights_path(folder, family))
        stored = FamilyModel.load(weights_path(folder, family))  # rounded as it will be in use
        for corpus, entry in zip(own, report["files"], strict=True):
            if corpus.held_out.any():
                entry["test"] = _test(stored, corpus, seed)
        write_report(folder, family, report)
        reports[family] = report
    for family in FAMILIES:
        if not weights_path(folder, family).exists():
            copy_part(family, SHIPPED, folder)
    return reports


def _test(model: FamilyModel, corpus: Corpus, seed: int) -> dict[str, Any]:
    labels = corpus.labels[corpus.held_out]
    log_odds = model.log_odds(count_terms(tokenize(corpus.texts[corpus.held_out])))
    return {
        "authors": len(labels),
        "auc": auc_intervals(labels, log_odds, seed=seed).round(4).tolist(),
        "calibration_error": round(calibration_error(labels, probability(log_odds)), 4),
    }

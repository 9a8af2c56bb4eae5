"""What training measured, as tables."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from engine.personality.files import COMPARISON, TRANSFORMER, read_report, report_path
from engine.personality.traits import FAMILIES, FAMILY_NAMES, POLES

Reports = Mapping[str, Mapping[str, Any]]

MEAN = "mean"


def read_model_reports(folder: Path, model: str) -> Reports:
    """A model's report for each family."""
    if model == TRANSFORMER:
        return {family: read_report(folder, TRANSFORMER)[family] for family in FAMILIES}
    return {family: read_report(folder, family) for family in FAMILIES}


def read_comparison(folder: Path) -> pd.DataFrame:
    """A row per family and method; none if the methods were not compared."""
    return pd.DataFrame(read_report(folder, COMPARISON) if report_path(folder, COMPARISON).exists() else [])


def accuracy_table(reports: Reports) -> pd.DataFrame:
    """A row for each labelled file and trait, and one for the traits' `MEAN`, with their AUCs.

    `cv` is on training rows that the weights had not seen, and `cv_from_rates` the same for scores made as reviews'
    are; `test`, from `low` to `high`, is on the file's test rows if any.
    """
    rows = []
    for family, report in reports.items():
        for file in report["files"]:
            tested = file["test"]["auc"] if "test" in file else np.full((len(FAMILIES[family]) + 1, 3), np.nan)
            exact, from_rates = ([*file[key], np.mean(file[key])] for key in ("auc", "auc_from_rates"))
            for trait, *aucs, test in zip((*FAMILIES[family], MEAN), exact, from_rates, tested, strict=True):
                name = f"{FAMILY_NAMES[family]} mean" if trait == MEAN else POLES[trait].name
                rows.append((family, trait, file["name"], name, *aucs, *test))
    return pd.DataFrame(rows, columns=["family", "trait", "file", "name", "cv", "cv_from_rates", "test", "low", "high"])


def length_table(reports: Reports) -> pd.DataFrame:
    """Each `family`'s cross-validated mean `auc` on texts cut to so many `words`."""
    rows = [(family, *point) for family, report in reports.items() for point in report["auc_by_length"]]
    return pd.DataFrame(rows, columns=["family", "words", "auc"])

"""What training measured, as tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from engine.personality.traits import FAMILIES, FAMILY_NAMES, POLES

Reports = Mapping[str, Mapping[str, Any]]

MEAN = "mean"


def accuracy_table(reports: Reports) -> pd.DataFrame:
    """A row for each labelled file and trait, and one for the traits' `MEAN`, with their AUCs.

    `cv` and `cv_from_rates` are cross-validated; `test`, from `low` to `high`, is on the file's test rows if any.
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

"""What training measured about the personality model that an analysis used."""

from typing import NamedTuple

import pandas as pd

from engine.personality.files import SHIPPED
from engine.personality.reports import MEAN, accuracy_table, length_table, read_comparison, read_model_reports
from engine.personality.reviews import model_name
from engine.source import Source


class ModelFacts(NamedTuple):
    name: str
    shipped: bool
    accuracy: pd.DataFrame  # by trait: name, file, auc, and low and high if it is from test rows
    by_length: pd.DataFrame  # family, words, auc
    comparison: pd.DataFrame  # family, method, auc, low, high, balanced_accuracy, p


def model_facts(source: Source) -> ModelFacts:
    folder = source.model("personality")
    name = model_name(folder)
    reports = read_model_reports(folder, name)
    traits = accuracy_table(reports).query(f"trait != '{MEAN}'")
    accuracy = traits.iloc[traits["test"].isna().argsort(kind="stable")].drop_duplicates("trait")
    return ModelFacts(
        name=name,
        shipped=reports == read_model_reports(SHIPPED, name),
        accuracy=accuracy.assign(auc=accuracy["test"].fillna(accuracy["cv"])),
        by_length=length_table(reports),
        comparison=read_comparison(folder),
    )

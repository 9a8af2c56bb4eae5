"""The hybrid on every combination of feature groups, NCF's embeddings included, and after the visit."""

from typing import get_args

import pandas as pd

from engine.analysis.context import Context
from engine.analysis.stages.trials import model_settings, the_split
from engine.errors import CannotRun
from engine.evaluation.ablation import Ablation
from engine.recommenders.features.keys import FeatureGroup
from engine.recommenders.gather import held_out_signals


def run(context: Context) -> None:
    if not context.has("ablation_steps"):
        raise CannotRun("The ablation is of the hybrid model, which was not scored in this analysis.")
    settings = model_settings(context).with_changes("hybrid", groups=get_args(FeatureGroup))
    context.progress(0, "Building the features")
    split = the_split(context)
    ablation = Ablation(split.trial, settings)
    table = ablation.combinations(lambda share: context.progress(0.75 * share, "Trying each combination"))
    context.write("ablation_combinations", table)
    context.progress(0.75, "Adding what each review itself says")
    if after := list(ablation.after_the_visit(held_out_signals(split.source))):
        context.write("after_the_visit", pd.concat(after))

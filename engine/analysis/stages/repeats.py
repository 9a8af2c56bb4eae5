"""Fits every model again with other seeds, on the same split, to show how much of a score is luck."""

import pandas as pd

from engine.analysis.context import Context
from engine.analysis.stages.trials import compared_models, model_settings, the_split


def run(context: Context) -> None:
    settings, trial, repeats = model_settings(context), the_split(context).trial, context.settings.repeats
    names, rows = compared_models(context, trial.training), []
    for done, seed in enumerate(range(trial.seed, trial.seed + repeats)):
        context.progress(done / repeats, f"Seed {done + 1} of {repeats}")
        rows += [(name, seed, *trial.main_score(name, settings, seed=seed)) for name in names]
    context.write("seed_scores", pd.DataFrame(rows, columns=["model", "seed", "metric", "value"]))

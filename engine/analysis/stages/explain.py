"""SHAP values of the serving hybrid, for a sample of real visits."""

import numpy as np
import pandas as pd

from engine.analysis.context import Context
from engine.analysis.visits import gather_visits
from engine.columns import ROW
from engine.errors import CannotRun
from engine.explain.values import shap_values
from engine.recommenders.features.out_of_fold import held_out_features
from engine.recommenders.hybrid import Hybrid

SAMPLE = 2_000


def run(context: Context) -> None:
    settings = context.settings.recommenders
    if "hybrid" not in settings.models:
        raise CannotRun("Explanations are of the hybrid model, which is switched off in the settings.")
    if "hybrid" not in set(context.table("models")["model"]):
        raise CannotRun("Explanations are of forecast stars, and the file has too few ratings to forecast from.")
    hybrid = Hybrid.load(context.folder_of("recommenders") / "hybrid")
    visits, _, rows = gather_visits(context)
    visits, rows = visits.rated(), rows[~np.isnan(visits.ratings)]

    # Each visit is explained as it looked beforehand: from profiles without the sampled reviews.
    lots = np.random.default_rng(context.settings.seed).permutation(len(visits))
    sampled = lots < min(SAMPLE, len(visits) // 5)
    values = held_out_features(visits, sampled, settings)[hybrid.columns].to_numpy(np.float32)
    effects = shap_values(hybrid, values).effects
    context.write(
        "shap_values",
        pd.DataFrame(
            {
                ROW: rows[sampled].repeat(len(hybrid.columns)),
                "feature": np.tile(hybrid.columns, len(values)),
                "value": values.ravel(),
                "effect": effects.ravel().astype(np.float32),
            }
        ),
    )

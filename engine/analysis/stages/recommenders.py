"""Fits the models that serve forecasts and lists, on every kept review."""

import pandas as pd

from engine.analysis.context import Context
from engine.analysis.stages.trials import model_settings
from engine.recommenders.gather import gather_visits
from engine.recommenders.plan import essential, shape
from engine.recommenders.registry import MODELS, models_for
from engine.recommenders.serving.likeness import Likeness


def run(context: Context) -> None:
    settings, file = model_settings(context), shape(context)
    visits, id_map, _ = gather_visits(context)
    id_map.save(context.folder / "roster")
    Likeness.fit(visits).save(context.folder / "likeness")
    names = possible = models_for(visits, settings)
    if (file.thin or file.large) and not context.settings.full_comparison:
        names = essential(possible, settings)
    for done, name in enumerate(names):
        context.progress(done / len(names), f"Fitting {MODELS[name].title}")
        MODELS[name].model.fit(visits, settings, seed=context.settings.seed).save(context.folder / name)
    context.write("models", pd.DataFrame({"model": names, "chosen": [name == settings.list_model for name in names]}))
    if deferred := [name for name in possible if name not in names]:
        context.write("deferred_models", pd.DataFrame({"model": deferred}))

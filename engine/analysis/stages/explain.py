"""SHAP values of the serving hybrid and ranker, for a sample of the cases that they meet."""

from engine.analysis.context import Context
from engine.errors import CannotRun
from engine.explain.explainer import SAMPLE
from engine.explain.registry import TABLES, explainer
from engine.explain.segments import EVERYONE
from engine.insights.recommenders.comparison import fitted_models


def run(context: Context) -> None:
    models = [model for model in TABLES if model in fitted_models(context)]
    if not models and "hybrid" in context.settings.recommenders.models:
        raise CannotRun("The file has too few ratings to forecast from, and the ranker is switched off.")
    if not models:
        raise CannotRun("Explanations are of the hybrid and the ranker, which are switched off in the settings.")
    for model in models:
        sample = explainer(context, model).sample(EVERYONE, SAMPLE, seed=context.settings.seed)
        context.write(TABLES[model], sample.to_table())

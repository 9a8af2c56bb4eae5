"""Tunes every model within the training reviews. The serving and the evaluated models then use the result."""

from engine.analysis.context import Context
from engine.analysis.stages.trials import TUNED_FILE, compared_models
from engine.errors import CannotRun
from engine.evaluation.tuning import tune
from engine.recommenders.gather import gather_visits
from engine.recommenders.registry import MODELS

FEWEST_RATINGS = 200


def run(context: Context) -> None:
    settings, training = context.settings, gather_visits(context, training_only=True).visits
    if len(training.rated()) < FEWEST_RATINGS:
        raise CannotRun(
            f"Tuning needs at least {FEWEST_RATINGS} rated reviews to learn from; with fewer it fits noise."
        )
    tuned = tune(
        training,
        compared_models(context, training),
        settings.recommenders,
        budget=settings.tuning_trials,
        grid=settings.tuning_search == "grid",
        seed=settings.seed,
        on_progress=lambda share, name: context.progress(share, f"Tuning {MODELS[name].title}"),
    )
    (context.folder / TUNED_FILE).write_text(tuned.settings.model_dump_json(), encoding="utf-8")
    context.write("tuning_attempts", tuned.attempts)

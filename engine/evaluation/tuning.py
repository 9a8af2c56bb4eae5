"""Searching for each model's best settings, on a validation part of the training reviews."""

import json
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from engine.evaluation.trial import Trial
from engine.recommenders.adaptation import adapted
from engine.recommenders.registry import MODELS, RecommenderSettings
from engine.recommenders.visits import Visits

if TYPE_CHECKING:
    import optuna

VALIDATION_SHARE = 0.2


class Tuned(NamedTuple):
    """`attempts` has model, attempt (0 is the settings as given), metric, value, settings (JSON) and chosen."""

    settings: RecommenderSettings
    attempts: pd.DataFrame


def tune(
    training: Visits,
    models: Sequence[str],
    settings: RecommenderSettings,
    *,
    budget: int,
    grid: bool,
    seed: int,
    on_progress: Callable[[float, str], None] = lambda share, model: None,
) -> Tuned:
    """Every model, baseline or not, gets `budget` attempts besides its given or adapted settings, which win a draw.

    Models are tuned in order, so the hybrid and the ranker build on the tuned bias model and ALS.
    """
    validation = Trial.within(training, share=VALIDATION_SHARE, seed=seed)
    tunable, rows = (
        [(name, kind) for name in models if MODELS[name].search_space and (kind := MODELS[name].settings)],
        [],
    )
    for done, (name, kind) in enumerate(tunable):
        on_progress(done / len(tunable), name)
        section, space = kind.key, MODELS[name].search_space
        settings = adapted(validation.training, settings, *MODELS[name].parts, kind, seed=seed)
        metric, attempts = _search(validation, name, settings, section, space, budget=budget, grid=grid)
        scores = [score for _, score in attempts]
        best = scores.index(min(scores) if metric == "rmse" else max(scores))
        settings = settings.with_changes(section, **attempts[best][0])
        rows += [(name, n, metric, score, json.dumps(tried), n == best) for n, (tried, score) in enumerate(attempts)]
    return Tuned(settings, pd.DataFrame(rows, columns=["model", "attempt", "metric", "value", "settings", "chosen"]))


def _search(
    validation: Trial, name: str, given: RecommenderSettings, section: str, space: dict, *, budget: int, grid: bool
) -> tuple[str, list[tuple[dict, float]]]:
    """The model's metric, and each attempt's values and score. A grid smaller than the budget ends early."""
    import optuna

    seed = validation.seed
    metric, score = validation.main_score(name, given, seed=seed)

    def attempt(proposal: optuna.Trial) -> float:
        values = {key: _suggest(proposal, key, options) for key, options in space.items()}
        return validation.main_score(name, given.with_changes(section, **values), seed=seed)[1]

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    samplers = optuna.samplers
    sampler = samplers.GridSampler(space, seed=seed) if grid else samplers.TPESampler(n_startup_trials=5, seed=seed)
    study = optuna.create_study(direction="minimize" if metric == "rmse" else "maximize", sampler=sampler)
    study.optimize(attempt, n_trials=budget)
    as_given = getattr(given, section).model_dump(include=set(space))
    return metric, [(as_given, score), *((each.params, each.value) for each in study.trials if each.value is not None)]


def _suggest(proposal: "optuna.Trial", key: str, options: list[float]) -> float:
    low, high = options[0], options[-1]
    if isinstance(low, int):
        return proposal.suggest_int(key, low, int(high), log=True)
    return proposal.suggest_float(key, low, high, log=low > 0)

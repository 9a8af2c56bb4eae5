"""Fits each model on the training reviews and scores it on the held-out ones."""

import numpy as np
import pandas as pd

from engine.analysis.context import Context
from engine.analysis.stages.trials import Split, compared_models, model_settings, the_split
from engine.columns import ROW, USER_ID, VENUE_ID
from engine.evaluation.ablation import Ablation
from engine.evaluation.exposure import exposure
from engine.evaluation.leaderboard import leaderboard
from engine.evaluation.trial import Outcome
from engine.recommenders.registry import MODELS, adapt_models
from engine.recommenders.visits import UNKNOWN

SHOWN_GUESTS = 500
"""Those with the longest histories, whose tested lists are kept for the page."""
EXPLAINED = ("hybrid", "ranker")
"""Their tested fits are kept, so that a tested list is explained by the fit that made it."""


def run(context: Context) -> None:
    split = the_split(context)
    trial, outcomes = split.trial, {}
    names = compared_models(context, trial.training)
    context.progress(0, "Choosing each model's settings")
    settings = model_settings(context)
    chosen, choices = adapt_models(trial.training, names, settings, seed=trial.seed)  # each fit finds its own cached
    split.id_map.save(context.folder / "roster")
    for done, name in enumerate(names):
        context.progress(0.4 + 0.4 * done / len(names), f"Testing {MODELS[name].title}")
        outcomes[name] = trial.run(name, settings, keep_in=context.folder / name if name in EXPLAINED else None)

    scores = leaderboard(trial, outcomes)
    forecasts = {name: outcome.forecasts for name, outcome in outcomes.items() if outcome.forecasts is not None}
    times = [(name, outcome.fit_seconds, 1000 * outcome.list_seconds) for name, outcome in outcomes.items()]
    context.write("leaderboard", scores)
    context.write("model_choices", choices)
    if split.source is not context:
        sample = split.source.query("SELECT count(*) AS reviews, count(DISTINCT venue_id) AS venues FROM reviews")
        context.write("comparison_sample", sample)
    context.write("forecasts", pd.DataFrame({ROW: split.rows, **forecasts}))
    context.write("model_times", pd.DataFrame(times, columns=["model", "fit_seconds", "list_ms"]))
    if (scores["board"] == "lists").any():
        context.write("exposure", exposure(trial, outcomes))
        context.write("tested_lists", pd.concat(_tested_lists(split, *each) for each in outcomes.items()))
    if "hybrid" in forecasts and (scores["board"] == "stars").any():
        context.progress(0.8, "Adding the hybrid's features group by group")
        context.write("ablation_steps", Ablation(trial, chosen).steps())


def _tested_lists(split: Split, name: str, outcome: Outcome) -> pd.DataFrame:
    trial, id_map, lists = split.trial, split.id_map, outcome.lists
    sizes = trial.history_sizes(trial.list_guests)
    shown = np.isin(np.arange(len(sizes)), np.argsort(-sizes, kind="stable")[:SHOWN_GUESTS]) & (sizes > 0)
    guests, places = np.nonzero(shown[:, None] & (lists.venues != UNKNOWN))
    venues = lists.venues[guests, places]
    return pd.DataFrame(
        {
            "model": name,
            USER_ID: id_map.guests[USER_ID].array[trial.list_guests[guests]],
            "rank": places + 1,
            VENUE_ID: id_map.venues[VENUE_ID].array[venues],
            "fallback": lists.fallback[guests, places],
            "hit": trial.liked[guests, venues] > 0,
        }
    )

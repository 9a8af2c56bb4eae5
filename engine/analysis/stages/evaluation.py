"""Fits each model on the training reviews and scores it on the held-out ones."""

import pandas as pd

from engine.analysis.context import Context
from engine.analysis.visits import gather_visits
from engine.columns import ROW
from engine.evaluation.leaderboard import leaderboard
from engine.evaluation.trial import Trial
from engine.recommenders.registry import MODELS, models_for

_HELD_OUT = """
    SELECT row, user_id, venue_id, rating, row IN (SELECT row FROM kept) AS scored
    FROM reviews JOIN splits USING (row) WHERE splits.split = 'test' ORDER BY row
"""


def run(context: Context) -> None:
    settings, seed = context.settings.recommenders, context.settings.seed
    visits, roster, _ = gather_visits(context, training_only=True)
    held_out = context.query(_HELD_OUT)
    trial = Trial(visits, roster, held_out, seed=seed)
    names = models_for(visits, settings)
    outcomes = {}
    for done, name in enumerate(names):
        context.progress(done / len(names), f"Testing {MODELS[name].title}")
        outcomes[name] = trial.run(name, settings)

    forecasts = {name: outcome.forecasts for name, outcome in outcomes.items() if outcome.forecasts is not None}
    context.write("forecasts", held_out[[ROW]].assign(**forecasts))
    context.write("leaderboard", leaderboard(trial, outcomes, seed=seed))
    context.write("fit_times", pd.DataFrame({"model": names, "seconds": [outcomes[name].seconds for name in names]}))

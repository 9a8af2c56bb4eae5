"""Scores CB, User-CF, HR and Time-HR as the Green Food paper does, and against K and w."""

import numpy as np

from engine.analysis.context import Context
from engine.errors import CannotRun
from engine.evaluation.sentiment_study import study
from engine.recommenders.gather import gather_visits
from engine.recommenders.models.sentiment_hybrid.scores import sentiment_of

FEWEST_REVIEWS = 100


def run(context: Context) -> None:
    visits = gather_visits(context).visits
    if np.isfinite(sentiment_of(visits)).sum() < FEWEST_REVIEWS:
        raise CannotRun(f"Studying the sentiment hybrid takes at least {FEWEST_REVIEWS} reviews with text.")
    table, curves = study(visits, context.settings.recommenders.sentiment_hybrid, seed=context.settings.seed)
    context.write("sentiment_study", table)
    context.write("sentiment_curves", curves)

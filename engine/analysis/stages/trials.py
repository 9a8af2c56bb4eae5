"""What the stages that fit and compare recommenders share."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.analysis.context import Context
from engine.columns import RATING, ROW, USER_ID, VENUE_ID
from engine.errors import CannotRun
from engine.evaluation.trial import HeldOut, Trial
from engine.recommenders.gather import gather_visits
from engine.recommenders.id_map import IdMap
from engine.recommenders.registry import RecommenderSettings

TUNED_FILE = "tuned.json"

_HELD_OUT = """
    SELECT row, user_id, venue_id, rating, row IN (SELECT row FROM kept) AS scored
    FROM reviews SEMI JOIN (SELECT row FROM splits WHERE split = 'test') USING (row) ORDER BY row
"""


class Split(NamedTuple):
    """`rows` (n_held_out,) is the review behind each held-out visit."""

    trial: Trial
    id_map: IdMap
    rows: np.ndarray


def model_settings(context: Context) -> RecommenderSettings:
    """The analyst's settings, as tuned if tuning ran."""
    if not context.ran("tuning"):
        return context.settings.recommenders
    return RecommenderSettings.model_validate_json((context.folder_of("tuning") / TUNED_FILE).read_bytes())


def the_split(context: Context) -> Split:
    """The analysis' training and held-out reviews. Those that the screening left out get a forecast but no score."""
    reviews = context.query(_HELD_OUT)
    if reviews.empty:
        raise CannotRun("Comparing models needs at least 50 reviews with a reviewer and a rating, to hold some out.")
    training, id_map, _ = gather_visits(context, training_only=True)
    people = pd.factorize(reviews[USER_ID])[0]
    held_out = HeldOut(
        users=id_map.user_numbers(reviews[USER_ID]),
        venues=id_map.venue_numbers(reviews[VENUE_ID]),
        ratings=reviews[RATING].to_numpy(float),
        people=np.where(people < 0, people.max() + 1 + np.arange(len(people)), people),
        scored=reviews["scored"].to_numpy(bool),
    )
    return Split(Trial(training, held_out, seed=context.settings.seed), id_map, reviews[ROW].to_numpy())

"""What the stages that fit and compare recommenders share."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.analysis.context import Context
from engine.analysis.excerpt import Excerpt
from engine.analysis.results import Results
from engine.columns import RATING, ROW, USER_ID, VENUE_ID
from engine.errors import CannotRun
from engine.evaluation.sample import draw_sample
from engine.evaluation.trial import HeldOut, Trial
from engine.recommenders.gather import gather_visits
from engine.recommenders.id_map import IdMap
from engine.recommenders.plan import LARGE, essential, shape
from engine.recommenders.registry import RecommenderSettings, models_for
from engine.recommenders.visits import Visits

TUNED_FILE = "tuned.json"

_HELD_OUT = """
    SELECT row, user_id, venue_id, rating, row IN (SELECT row FROM kept) AS scored
    FROM reviews SEMI JOIN (SELECT row FROM splits WHERE split = 'test') USING (row) ORDER BY row
"""


class Split(NamedTuple):
    """`rows` (n_held_out,) is the review behind each held-out visit. `source` has just the reviews of the trial."""

    trial: Trial
    id_map: IdMap
    rows: np.ndarray
    source: Context | Excerpt


def model_settings(analysis: Results) -> RecommenderSettings:
    """The analyst's settings, as tuned if tuning ran."""
    if not analysis.ran("tuning"):
        return analysis.manifest.settings.recommenders
    return RecommenderSettings.model_validate_json((analysis.folder_of("tuning") / TUNED_FILE).read_bytes())


def compared_models(context: Context, training: Visits) -> list[str]:
    """Where guests rarely return, only the models that can tell anything."""
    settings = context.settings.recommenders
    names = models_for(training, settings)
    return essential(names, settings) if shape(context).thin and not context.settings.full_comparison else names


def the_split(context: Context) -> Split:
    """The analysis' training and held-out reviews. Those that the screening left out get a forecast but no score."""
    source = _sampled(context)
    reviews = source.query(_HELD_OUT)
    if reviews.empty:
        raise CannotRun("Comparing models needs at least 50 reviews with a reviewer and a rating, to hold some out.")
    training, id_map, _ = gather_visits(source, training_only=True)
    held_out = HeldOut(
        users=id_map.user_numbers(reviews[USER_ID]),
        venues=id_map.venue_numbers(reviews[VENUE_ID]),
        ratings=reviews[RATING].to_numpy(float),
        people=_people(reviews),
        scored=reviews["scored"].to_numpy(bool),
    )
    return Split(Trial(training, held_out, seed=context.settings.seed), id_map, reviews[ROW].to_numpy(), source)


def _sampled(context: Context) -> Context | Excerpt:
    """A split that came with the file is scored whole."""
    settings = context.settings
    if context.manifest.n_reviews <= LARGE or settings.full_comparison or settings.split_column:
        return context
    reviews = context.query("SELECT row, user_id, venue_id FROM reviews ORDER BY row")
    venues = pd.factorize(reviews[VENUE_ID])[0]
    return Excerpt(context, reviews[draw_sample(_people(reviews), venues, LARGE, seed=settings.seed)])


def _people(reviews: pd.DataFrame) -> np.ndarray:
    """A number for each review's writer. One without a reviewer id is by a person of its own."""
    people = pd.factorize(reviews[USER_ID])[0]
    return np.where(people < 0, people.max() + 1 + np.arange(len(people)), people)

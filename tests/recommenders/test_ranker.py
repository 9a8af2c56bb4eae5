from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.evaluation.trial import Trial
from engine.recommenders.models.ranker import Ranker
from engine.recommenders.models.ranking.neighbourhood import Neighbourhood
from engine.recommenders.places import km_between, points
from engine.recommenders.registry import RecommenderSettings

SETTINGS = RecommenderSettings(hybrid={"trees": 10})


def test_the_ranker_finds_liked_venues_better_than_the_models_that_it_draws_on(town):
    trial = Trial.within(town, share=0.25, seed=0)
    scores = {name: trial.main_score(name, SETTINGS, seed=0)[1] for name in ("als", "item_knn", "ranker")}
    assert scores["ranker"] > 1.1 * max(scores["als"], scores["item_knn"])


def test_a_venue_without_reviews_is_offered_in_its_own_part_of_town(town):
    scores = Ranker.fit(town, SETTINGS, seed=0).score(np.arange(40))[:, 39]  # it stands among the odd venues
    assert np.isfinite(scores).all()
    assert scores[1::2].min() > scores[::2].max()


def test_a_filter_narrows_the_candidates_before_they_are_counted(town):
    model = Ranker.fit(town, SETTINGS.with_changes("ranker", candidates=4), seed=0)
    far_side = np.arange(town.n_venues) % 2 == 1
    offered = np.isfinite(model.score_among(np.array([0]), far_side)[0])
    assert offered.sum() == 4
    assert far_side[offered].all()


def test_venues_without_positions_are_all_equally_far(town):
    nowhere = replace(town, venue_facts=town.venue_facts.assign(latitude=np.nan))
    features = pd.DataFrame(
        {
            name: row[0]
            for name, row in Neighbourhood.fit(nowhere).features(town.visited()[[0]], np.array([[1, 2]])).items()
        }
    )
    assert np.isfinite(features).all(axis=None)
    assert features["km_usual"].nunique() == 1


def test_distances_are_in_km_also_across_the_date_line():
    places = points(np.array([0, 0, 60, 60]), np.array([179.995, -179.995, 10, 10.02]))
    assert km_between(places[::2], places[1::2]) == pytest.approx([1.112, 1.112], abs=0.001)

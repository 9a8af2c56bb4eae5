from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.evaluation.trial import Trial
from engine.recommenders.lists import best_venues
from engine.recommenders.models.ease import Ease, EaseSettings
from engine.recommenders.models.list_choice import best_for_lists
from engine.recommenders.models.popular import Popular
from engine.recommenders.models.ranker import Ranker
from engine.recommenders.models.ranking.neighbourhood import Neighbourhood
from engine.recommenders.places import km_between, points
from engine.recommenders.registry import RecommenderSettings
from engine.recommenders.validation import Validation
from engine.recommenders.visits import Visits

SETTINGS = RecommenderSettings()


def visits_to(venues, ratings, n_venues, **more):
    """`venues` has a row for each guest, and nothing is known of a venue."""
    facts = pd.DataFrame({"name": [f"v{number}" for number in range(n_venues)], "cuisine": None})
    facts = facts.assign(price=np.nan, latitude=np.nan, longitude=np.nan)
    users = np.arange(len(venues)).repeat(venues.shape[1])
    return Visits(users, venues.ravel(), np.broadcast_to(ratings, venues.shape).ravel(), len(venues), facts, **more)


def top_five(model, visits, guests):
    return best_venues(model, Popular.fit(visits, SETTINGS, seed=0), guests, visits.visited(), k=5).venues


def test_the_ranker_finds_liked_venues_better_than_the_models_that_it_draws_on(town):
    trial = Trial.within(town, share=0.25, seed=0)
    scores = {name: trial.main_score(name, SETTINGS, seed=0)[1] for name in ("als", "item_knn", "ranker")}
    assert scores["ranker"] > 1.1 * max(scores["als"], scores["item_knn"])


def test_the_points_tell_a_guests_kind_of_place_where_shared_guests_are_too_few():
    rng = np.random.default_rng(0)
    venues = 2 * rng.integers(150, size=(500, 3)) + np.arange(500)[:, None] % 2
    points = pd.DataFrame(
        rng.random((1500, 2)) < np.where(venues.reshape(-1, 1) % 2, [0.7, 0.1], [0.1, 0.7]), dtype=float
    )
    visits = visits_to(venues, 5.0, 300, signals={"point": points.set_axis(["cosy", "lively"], axis=1)})
    generator, guests = Ranker.fit(visits, SETTINGS, seed=0).generator, np.arange(100)
    alike = generator.kinds.features(visits.visited()[guests], np.tile(np.arange(300), (100, 1)))
    own_kind = np.arange(300) % 2 == guests[:, None] % 2
    assert ((alike["alike_points"] > 0) == own_kind).mean() > 0.8
    assert alike["alike_kind"][own_kind].mean() > alike["alike_kind"][~own_kind].mean() + alike["alike_kind"].std()


@pytest.mark.parametrize(
    ("model", "settings"), [(Ranker, SETTINGS), (Ease, RecommenderSettings(ease={"signal": "stars"}))]
)
def test_regulars_who_go_anywhere_are_offered_what_their_stars_show_that_they_like(model, settings):
    rng, guests = np.random.default_rng(0), np.arange(80)
    venues = rng.random((80, 70)).argsort(axis=1)[:, :25]
    visits = visits_to(venues, np.where(venues % 2 == guests[:, None] % 2, 5.0, 2.0), 70)
    assert (top_five(model.fit(visits, settings, seed=0), visits, guests) % 2 == guests[:, None] % 2).mean() > 0.95


@pytest.mark.parametrize(("good", "chosen"), [({600.0, 2_000.0}, 600.0), ({70.0}, 70.0), (set(), 200.0)])
def test_a_list_model_leaves_its_default_only_for_better_lists(town, good, chosen):
    def fit(visited, tried):
        weights = Ease.of(visited, EaseSettings(penalty=200)).weights
        return Ease(visited, weights if tried.penalty in good else -weights, None)

    assert best_for_lists(EaseSettings(), Validation.of(town, seed=0), fit, budget=5).penalty == chosen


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

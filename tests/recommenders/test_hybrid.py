from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from engine.recommenders.features.history import DAMPING, History
from engine.recommenders.features.keys import GROUP_OF_KIND, Feature
from engine.recommenders.features.out_of_fold import draw_folds, out_of_fold_features
from engine.recommenders.models.bias import Bias
from engine.recommenders.models.hybrid import STARTS, Hybrid, training_features
from engine.recommenders.protocol import NO_OPINION
from engine.recommenders.registry import RecommenderSettings
from engine.recommenders.visits import UNKNOWN

SETTINGS = RecommenderSettings(hybrid={"trees": 30}, bfm={"factors": 2, "adapt": ()})


def rmse(model, visits):
    return np.sqrt(np.mean((model.predict(visits.users, visits.venues) - visits.ratings) ** 2))


def test_a_training_row_is_no_part_of_its_own_features(town):
    first = np.arange(len(town)) == 0
    changed = replace(
        town,
        ratings=np.where(first, 6 - town.ratings[0] + 0.5, town.ratings),
        signals={kind: frame.mask(pd.Series(first), 9.0, axis=0) for kind, frame in town.signals.items()},
        tastes=replace(town.tastes, weights=town.tastes.weights + sparse.csr_array(np.outer(first, [5, 0]))),
    )
    before, after = (out_of_fold_features(visits, SETTINGS, seed=0) for visits in (town, changed))
    pd.testing.assert_series_equal(before.loc[0], after.loc[0], check_exact=True)
    moved = {Feature.parse(key).kind for key in before if not before[key].equals(after[key])}
    assert moved == set(GROUP_OF_KIND) - {"fact", "embedding"}  # the other rows did see the change


def test_random_ratings_cannot_be_read_back_from_the_features(town, held_out):
    noise = replace(town, ratings=np.random.default_rng(0).integers(1, 6, len(town)).astype(float))
    model = Hybrid.fit(noise.take(~held_out), SETTINGS, seed=0)
    assert rmse(model, noise.take(held_out)) < 1.04 * noise.take(held_out).ratings.std()


def test_topics_help_where_they_hold_the_answer(town, held_out):
    train, test = town.take(~held_out), town.take(held_out)
    no_factors = SETTINGS.with_changes("bfm", factors=0)  # they would find the same tastes in the stars
    without = Hybrid.fit(train, no_factors.with_changes("hybrid", groups=("ratings", "direct")), seed=0)
    assert {Feature.parse(key).group for key in without.columns} == {"ratings", "direct"}
    best_without = min(rmse(without, test), rmse(Bias.fit(train, SETTINGS, seed=0), test))
    assert rmse(Hybrid.fit(train, no_factors, seed=0), test) < 0.9 * best_without


def test_points_help_where_they_hold_the_answer(town, held_out):
    """Guests who bring up noise mind noisy venues, and nothing else tells which are which."""
    rng = np.random.default_rng(0)
    minds, noisy = rng.choice([0, 1], town.n_users)[town.users], rng.choice([0, 1], town.n_venues)[town.venues]
    made = pd.DataFrame({"noisy": rng.random(len(town)) < (minds + noisy) / 2}, dtype=float)
    stars = 3 - (2 * minds - 1) * (2 * noisy - 1) + rng.normal(0, 0.3, len(town))
    city, settings = replace(town, ratings=stars, tastes=None), SETTINGS.with_changes("bfm", factors=0)
    with_points, without = (
        rmse(Hybrid.fit(replace(city, signals=signals).take(~held_out), settings, seed=0), city.take(held_out))
        for signals in ({"point": made}, {})
    )
    assert with_points < 0.8 * without


def test_the_line_starts_at_the_bayesian_factor_models_forecast(hybrid):
    users, venues, model = np.array([0, 5, UNKNOWN]), np.array([3, UNKNOWN, 8]), hybrid.profiles.factors
    usual = model.predict(np.array([UNKNOWN]), np.array([UNKNOWN]))
    starts = hybrid.profiles.features(users, venues)[list(STARTS)].sum(axis=1)
    np.testing.assert_allclose(usual + starts, model.predict(users, venues), atol=1e-5)


def test_every_kind_of_signal_becomes_features(hybrid):
    assert {Feature.parse(key).kind for key in hybrid.columns} == set(GROUP_OF_KIND) - {"embedding"}


@pytest.mark.parametrize("kind", ["length", "sub_rating", "tone", "theme", "point", "topic", "dish_tone", "trait"])
def test_any_one_kind_of_signal_is_enough(kind, town):
    alone = replace(town, signals={kind: town.signals[kind]}, tastes=None)
    kinds = {
        Feature.parse(key).kind for key in out_of_fold_features(alone, RecommenderSettings(hybrid={"folds": 2}), seed=0)
    }
    assert kinds == {"stars", "factors", "fact", "peers", "similar", kind}


def test_a_large_file_trains_on_a_sample(town):
    features = out_of_fold_features(town, RecommenderSettings(hybrid={"max_rows": 900}), seed=0)
    assert len(features) == features.index.nunique() == 900
    assert len(draw_folds(1_000_000, SETTINGS.hybrid, seed=0)) == 1


def test_lists_come_from_the_venues_that_suit_anyone(town):
    model = Hybrid.fit(town, RecommenderSettings(hybrid={"shortlist": 5, "trees": 10}), seed=0)
    for_anyone = model.predict(np.full(town.n_venues, UNKNOWN), np.arange(town.n_venues))
    assert set(np.flatnonzero(model.score(np.array([0]))[0] != NO_OPINION)) == set(np.argsort(-for_anyone)[:5])


def test_history_weighs_only_the_venues_that_are_alike(town):
    facts = pd.DataFrame(
        {
            "name": ["Pier", "PIER", "Mill", "Yard"],
            "cuisine": ["Thai", "Greek", "Greek", None],
            "price": np.nan,
            "latitude": [50, 51, 51, np.nan],
            "longitude": 0.0,
        }
    )
    visits = replace(
        town, users=np.array([0, 1, 0, 0]), venues=np.array([0, 0, 2, 3]), ratings=np.zeros(4), venue_facts=facts
    )
    features = History.fit(visits, np.array([1.0, 7.0, -2.0, 4.0])).features(np.array([0, 0]), np.array([1, UNKNOWN]))
    sums = {key.rpartition(":")[2]: values[0] * (1 + DAMPING) for key, values in features.items()}
    assert sums == pytest.approx({"venue": 0, "chain": 1, "cuisine": -2, "price": 0, "nearby": -2})
    assert not any(values[1] for values in features.values())


def test_embeddings_are_out_of_fold_and_survive_saving(town, tmp_path):
    settings = RecommenderSettings(
        hybrid={"groups": ("ratings", "embeddings"), "folds": 2, "trees": 5}, bias={"adapt": ()}, ncf={"adapt": ()}
    )
    changed = replace(town, ratings=np.append(6.5 - town.ratings[0], town.ratings[1:]))
    before, after = (training_features(visits, settings, seed=0)[0] for visits in (town, changed))
    assert before["pair:embedding:forecast"][0] == after["pair:embedding:forecast"][0]
    assert not before["pair:embedding:forecast"].equals(after["pair:embedding:forecast"])

    model = Hybrid.fit(town, settings, seed=0)
    assert {"guest:embedding:1", "venue:embedding:8"} <= set(model.columns)
    model.save(tmp_path)
    assert rmse(Hybrid.load(tmp_path), town) == rmse(model, town)

"""What every model in the registry must do."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from engine.evaluation.metrics import list_successes
from engine.recommenders.lists import best_venues
from engine.recommenders.models.popular import Popular
from engine.recommenders.protocol import NO_OPINION, Adaptive
from engine.recommenders.registry import MODELS, RecommenderSettings
from engine.recommenders.visits import LIKED, UNKNOWN

DEFAULTS = RecommenderSettings()
SETTINGS = RecommenderSettings(**{entry.settings.key: {"adapt": ()} for entry in MODELS.values() if entry.settings})
# The town's stars deviate by 0.92, of which 0.49 is noise. Biases alone come to 0.73; less takes the planted tastes.
EXPECTED_RMSE = {"hybrid": 0.53, "bfm": 0.57, "svd": 0.59, "nmf": 0.59, "svdpp": 0.61, "ncf": 0.62, "two_tower": 0.62}
EXPECTED_RMSE |= {"dl": 0.66, "bias": 0.74, "hr": 0.84, "time_hr": 0.84, "cb": 0.88, "user_cf": 0.88}
EXPECTED_RMSE |= {"dl_p": 0.85, "nmf_p": 0.87}  # personas follow where guests go, which says nothing of taste here
# nDCG@10. Who went where shows only a guest's half of town; more takes the venues' quality and the tastes.
EXPECTED_NDCG = {"ranker": 0.52, "ease": 0.35, "item_knn": 0.32, "als": 0.31, "popular": 0.24}
FORECASTERS = [name for name, entry in MODELS.items() if entry.forecasts_stars]
GUESTS = np.array([0, 7, UNKNOWN, 7, 299])  # 299 is in the id map but has no visits
NOBODY = np.array([], int)

every_model = pytest.mark.parametrize("name", MODELS)
every_forecaster = pytest.mark.parametrize("name", FORECASTERS)


def fit(name, visits):
    return MODELS[name].model.fit(visits, SETTINGS, seed=0)


@pytest.fixture(scope="module")
def training(town, held_out):
    return town.take(~held_out)


@pytest.fixture(scope="module")
def fitted(training):
    return {name: fit(name, training) for name in MODELS}


@every_model
def test_scores_cover_the_catalogue_for_known_and_unknown_guests(name, fitted, town):
    scores = fitted[name].score(GUESTS)
    assert scores.shape == (len(GUESTS), town.n_venues)
    assert (np.isfinite(scores) | (scores == NO_OPINION)).all()
    assert np.isfinite(scores[0]).sum() >= 10


@every_model
def test_a_guest_scores_the_same_alone_as_in_a_batch(name, fitted):
    alone = np.vstack([fitted[name].score(GUESTS[[position]]) for position in range(len(GUESTS))])
    np.testing.assert_allclose(fitted[name].score(GUESTS), alone, atol=1e-5)


@every_model
def test_no_guests_get_no_scores(name, fitted, town):
    assert fitted[name].score(NOBODY).shape == (0, town.n_venues)


@every_model
def test_changing_the_scores_leaves_the_model_alone(name, fitted):
    before = fitted[name].score(GUESTS).copy()
    fitted[name].score(GUESTS)[:] = 0
    np.testing.assert_array_equal(fitted[name].score(GUESTS), before)


@every_model
def test_a_saved_model_holds_no_pickle_and_scores_as_before(name, fitted, tmp_path):
    fitted[name].save(tmp_path)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert files and {path.suffix for path in files} <= {".npy", ".npz", ".parquet", ".ubj"}
    np.testing.assert_array_equal(MODELS[name].model.load(tmp_path).score(GUESTS), fitted[name].score(GUESTS))


@every_model
def test_a_pickle_in_the_folder_is_refused(name, fitted, tmp_path):
    fitted[name].save(tmp_path)
    target = min(path for path in tmp_path.iterdir() if path.suffix in (".npy", ".npz"))
    with target.open("wb") as file:
        np.save(file, np.array([{}], object), allow_pickle=True)
    with pytest.raises(ValueError, match="allow_pickle"):
        MODELS[name].model.load(tmp_path)


@every_model
def test_the_same_seed_gives_the_same_model(name, fitted, town, held_out):
    np.testing.assert_array_equal(fit(name, town.take(~held_out)).score(GUESTS), fitted[name].score(GUESTS))


@every_model
@pytest.mark.parametrize("oddity", ["all five stars", "half unrated", "one visit each", "one visit repeated"])
def test_odd_data_gives_usable_scores(name, oddity, town):
    few = town.take(np.arange(len(town)) < 48)
    odd = {
        "all five stars": replace(few, ratings=np.full(48, 5.0)),
        "half unrated": replace(few, ratings=np.where(np.arange(48) % 2, few.ratings, np.nan)),
        "one visit each": replace(few, users=np.arange(48), signals={}, tastes=None),
        "one visit repeated": replace(few, users=np.zeros(48, int), venues=np.zeros(48, int)),
    }[oddity]
    assert not np.isnan(fit(name, odd).score(GUESTS)).any()


@every_model
def test_memory_does_not_grow_as_guests_times_venues(name, town):
    n_users, n_venues = 50_000, 1_000  # 200 MB as one float32 table
    facts = town.venue_facts.sample(n_venues, replace=True, random_state=0, ignore_index=True)
    city = replace(town, users=town.users * 150, n_users=n_users, venue_facts=facts, signals={}, tastes=None)
    fit(name, town)  # imports are not to count
    tracemalloc.start()
    try:
        best_venues(fit(name, city), fit("popular", city), np.arange(200), city.visited(), k=10)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 50e6


@every_forecaster
def test_forecasts_are_on_the_scale_whoever_is_unknown(name, fitted):
    stars = fitted[name].predict(np.array([0, UNKNOWN, 0, UNKNOWN, 299]), np.array([0, 0, UNKNOWN, UNKNOWN, 39]))
    assert ((stars >= 1) & (stars <= 5)).all()
    assert stars[3:] == pytest.approx(3.4, abs=0.4)


@every_forecaster
def test_no_pairs_get_no_forecasts(name, fitted):
    assert fitted[name].predict(NOBODY, NOBODY).shape == (0,)


@pytest.mark.parametrize("name", [name for name in FORECASTERS if name != "nmf_p"])  # it also weighs where guests go
def test_a_list_is_ordered_by_the_forecast(name, fitted, town):
    stars = fitted[name].predict(np.full(town.n_venues, 7), np.arange(town.n_venues))
    np.testing.assert_allclose(fitted[name].score(np.array([7]))[0].clip(1, 5), stars, atol=1e-5)


@every_forecaster
def test_under_its_defaults_a_model_finds_what_it_can_of_the_planted_tastes(name, training, town, held_out):
    model, test = MODELS[name].model.fit(training, DEFAULTS, seed=0), town.take(held_out)
    assert np.sqrt(np.mean((model.predict(test.users, test.venues) - test.ratings) ** 2)) < EXPECTED_RMSE[name]


@pytest.mark.parametrize("name", [name for name in MODELS if name not in FORECASTERS])
def test_under_its_defaults_a_model_lists_the_venues_that_guests_went_on_to_like(
    name, training, fitted, town, held_out
):
    liked = town.take(held_out & (town.ratings >= LIKED)).visited()
    guests = np.flatnonzero(liked.sum(axis=1))
    model = MODELS[name].model.fit(training, DEFAULTS, seed=0)
    lists = best_venues(model, fitted["popular"], guests, training.visited(), k=10)
    assert list_successes(lists.venues, liked[guests])["ndcg@10"].mean() > EXPECTED_NDCG[name]


@pytest.mark.parametrize("name", ["als", "ease", "item_knn", "ranker"])
def test_list_models_learn_where_a_guest_goes_without_ratings(name, town):
    unrated = replace(town, ratings=np.full(len(town), np.nan))
    guests = np.arange(100)
    lists = best_venues(fit(name, unrated), Popular.fit(unrated, SETTINGS, seed=0), guests, town.visited(), k=5)
    assert (lists.venues % 2 == guests[:, None] % 2).mean() > 0.95


@every_model
def test_a_filter_is_met_without_falling_back(name, fitted, town, held_out):
    allowed, guests = np.arange(town.n_venues) % 4 < 2, np.arange(20)
    lists = best_venues(fitted[name], fitted["popular"], guests, town.take(~held_out).visited(), k=2, allowed=allowed)
    assert allowed[lists.venues].all()
    assert not lists.fallback.any()


@pytest.mark.parametrize("name", ["als", "ease", "item_knn", "ranker"])
def test_a_history_scores_as_if_fitted_and_new_ratings_move_the_list(name, fitted, town, held_out):
    model, own = fitted[name], town.take(~held_out & (town.users == 8))
    assert isinstance(model, Adaptive)
    np.testing.assert_allclose(
        model.score_history(8, own.venues, own.ratings), model.score(np.array([8]))[0], atol=1e-6
    )
    for side in (0, 1):
        assert model.score_history(UNKNOWN, np.array([2, 4, 6]) + side, np.full(3, 5.0)).argmax() % 2 == side

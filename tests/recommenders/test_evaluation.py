from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics as peer

from engine.errors import CannotRun
from engine.evaluation.ablation import Ablation
from engine.evaluation.bootstrap import Bootstrap, verdict
from engine.evaluation.exposure import SIZES, exposure
from engine.evaluation.leaderboard import leaderboard
from engine.evaluation.metrics import coverage, held_out_successes, list_successes, novelty
from engine.evaluation.trial import HeldOut, Trial
from engine.evaluation.tuning import tune
from engine.recommenders.registry import MODELS, RecommenderSettings
from engine.recommenders.visits import UNKNOWN


def trial_of(training, users, venues, ratings, scored=True):
    users, venues, ratings, scored = map(np.array, np.broadcast_arrays(users, venues, ratings, scored))
    return Trial(training, HeldOut(users, venues, ratings.astype(float), users, scored), seed=0)


@pytest.fixture(scope="module")
def trial(town, held_out):
    """The first 30 guests have no training visits."""
    hidden = held_out | (town.users < 30) | ((town.users < 90) & (np.arange(len(town)) % 8 > 2))
    test = town.take(hidden)
    return trial_of(town.take(~hidden), test.users, test.venues, test.ratings)


@pytest.fixture(scope="module")
def board(trial, outcomes):
    table = leaderboard(trial, outcomes | {"twin": outcomes["ease"]})
    return table.set_index(["board", "segment", "metric", "model"]).sort_index()


@pytest.fixture(scope="module")
def outcomes(trial):
    return {name: trial.run(name, RecommenderSettings()) for name in ("popular", "bias", "ease")}


@settings(deadline=None, derandomize=True, max_examples=25)
@given(seed=st.integers(0, 999), n_venues=st.integers(10, 25), density=st.floats(0, 1))
def test_list_metrics_agree_with_scikit_learn(seed, n_venues, density):
    rng = np.random.default_rng(seed)
    scores, liked = rng.random((6, n_venues)), rng.random((6, n_venues)) < density
    liked[:, 0] = True
    order = np.argsort(-scores)
    ours = list_successes(order[:, :10], sparse.csr_array(liked))
    for k in (5, 10):
        picked = np.argsort(order) < k
        assert ours[f"ndcg@{k}"].mean() == pytest.approx(peer.ndcg_score(liked, scores, k=k))
        assert ours[f"recall@{k}"].mean() == pytest.approx(peer.recall_score(liked, picked, average="samples"))
        assert ours[f"precision@{k}"].mean() == pytest.approx(peer.precision_score(liked, picked, average="samples"))


def test_the_gap_in_a_short_list_is_no_hit_and_no_venue():
    lists = np.array([[0, UNKNOWN, UNKNOWN]])
    assert list_successes(lists, sparse.csr_array([[0, 0, 1]]))["recall@5"] == 0
    assert coverage(lists, 4) == 0.25


def test_rating_metrics_agree_with_scikit_learn(trial, outcomes, board):
    values, pair = board["value"]["stars", "all"], (trial.held_out.ratings, outcomes["bias"].forecasts)
    assert values["mae", "bias"] == pytest.approx(peer.mean_absolute_error(*pair))
    assert values["mse", "bias"] == pytest.approx(peer.mean_squared_error(*pair))
    assert values["rmse", "bias"] == pytest.approx(peer.root_mean_squared_error(*pair))


def test_the_papers_measures_rank_only_a_guests_own_visits():
    guests = np.array([0] * 7 + [1, 2])
    ratings = np.array([5, 2, 4, 4, 1, 5, 4, 2, 4])
    forecasts = np.array([4.9, 4.8, 4.7, 4.6, 4.5, 4.4, 3.0, 4.0, 3.0])
    found = held_out_successes(guests, ratings, forecasts)  # guest 1 liked nothing, and so is not judged
    assert found["precision@5"] == pytest.approx([3 / 5, 0])
    assert found["recall@5"] == pytest.approx([3 / 5, 0])
    assert found["precision@10"] == pytest.approx([4 / 6, 0])
    assert found["f1@10"] == pytest.approx([2 * (4 / 6) * (4 / 5) / (4 / 6 + 4 / 5), 0])


def test_novelty_is_in_bits():
    assert novelty(np.array([[0, 1, UNKNOWN]]), np.array([7, 1, 15]), 15) == pytest.approx((1 + 3) / 2)


def test_each_board_has_its_baseline_its_best_and_ties(board):
    ranged = board.dropna(subset="low")
    assert ((ranged["low"] <= ranged["value"] + 1e-9) & (ranged["value"] <= ranged["high"] + 1e-9)).all()
    words = ranged[["against_best", "against_baseline"]].apply(tuple, axis=1)
    assert words["stars", "all", "rmse"].to_dict() == {"bias": ("best", "better"), "average": ("worse", "baseline")}
    lists = words["lists", "all", "ndcg@10"]
    assert (lists["ease"], lists["twin"], lists["popular"]) == (
        ("best", "better"),
        ("tie", "better"),
        ("worse", "baseline"),
    )


def test_segments_share_out_the_cases_and_new_guests_get_one_list(board):
    reviews = board["cases"]["stars", :, "rmse", "bias"]
    assert reviews["new"] + reviews["light"] + reviews["heavy"] == reviews["all"]
    guests = board["cases"]["lists", :, "ndcg@10", "ease"]
    assert guests["light"] + guests["heavy"] == guests["all"]
    assert board["value"]["lists", "new", "ndcg@10"].nunique() == 1


def test_exposure_shows_that_the_popular_list_favours_large_venues(trial, outcomes):
    table = exposure(trial, outcomes)
    np.testing.assert_allclose(table.groupby(["model", "facet"])[["picks", "visits", "venues"]].sum(), 1)
    smallest = table.set_index(["model", "kind"]).loc["popular", SIZES[0]]
    assert smallest["picks"] < smallest["visits"]


def test_lists_are_judged_on_new_venues_that_guests_liked(town):
    been = town.venues[town.users == 3][0]
    users, venues = [UNKNOWN, 0, 1, 2, 3, 4], [39, 39, 39, 39, been, 39]
    trial = trial_of(town, users, venues, [5, 4, 3, np.nan, 5, 5], [True] * 5 + [False])
    assert (sorted(trial.list_guests[:2]), *trial.list_guests[2:]) == ([0, 2], UNKNOWN)


def test_a_handful_of_guests_is_too_few_to_compare(town):
    small = trial_of(town, np.arange(5), 39, 5)
    with pytest.raises(CannotRun, match="at least 20 guests"):
        leaderboard(small, {name: small.run(name, RecommenderSettings()) for name in ("popular", "bias")})


def test_the_ablation_finds_the_group_that_matters_and_ends_at_the_hybrid(town):
    hidden = np.arange(len(town)) % 8 > 3  # four visits tell little of a guest's taste, and what they wrote tells much
    test = town.take(hidden)
    trial = trial_of(town.take(~hidden), test.users, test.venues, test.ratings)
    settings = RecommenderSettings(hybrid={"groups": ("ratings", "dishes", "topics"), "trees": 10})
    ablation = Ablation(trial, settings)
    steps, every = ablation.steps().set_index("added"), ablation.combinations(lambda share: None)
    assert steps["verdict"]["topics"] == "better" != steps["verdict"]["dishes"]
    assert steps["rmse"]["topics"] == pytest.approx(trial.main_score("hybrid", settings, seed=0)[1])
    assert set(every["groups"]) == {"ratings", "ratings+dishes", "ratings+topics", "ratings+dishes+topics"}


def test_a_reviews_own_text_beats_any_forecast_and_is_kept_apart(town, held_out):
    tone = town.ratings + np.random.default_rng(0).normal(0, 0.5, len(town.ratings))  # it tells this very visit's stars
    town = replace(town, signals=town.signals | {"tone": pd.DataFrame({"overall": tone})})
    test = town.take(held_out)
    trial = trial_of(town.take(~held_out), test.users, test.venues, test.ratings)
    ablation = Ablation(trial, RecommenderSettings(hybrid={"groups": ("ratings", "themes"), "trees": 10}))
    after = pd.concat(ablation.after_the_visit(test.signals)).set_index(["own", "added"])["rmse"]
    assert after["text", "themes"] < 0.8 * ablation.steps()["rmse"].min()


@pytest.mark.parametrize("grid", [False, True])
def test_tuning_gives_each_model_the_same_budget_and_mends_bad_settings(town, grid):
    bad = RecommenderSettings(bias={"guest_damping": 500, "venue_damping": 500})
    tuned = tune(town, ["popular", "bias", "ease"], bad, budget=4, grid=grid, seed=0)
    assert tuned.attempts["model"].value_counts().to_dict() == {"bias": 5, "ease": 5}
    assert tuned.attempts.groupby("model")["chosen"].sum().eq(1).all()
    assert tuned.settings.bias.guest_damping <= 8
    assert not grid or tuned.settings.bias.guest_damping in MODELS["bias"].search_space["guest_damping"]


@pytest.mark.parametrize("model", MODELS)
def test_every_search_space_is_of_valid_settings_in_rising_order(model):
    space = MODELS[model].search_space
    section = MODELS[model].settings and MODELS[model].settings.key
    for key, options in space.items():
        assert options == sorted(options)
        for value in options:
            assert getattr(getattr(RecommenderSettings().with_changes(section, **{key: value}), section), key) == value


def test_noise_reads_as_a_tie_about_19_times_in_20():
    rng = np.random.default_rng(0)
    guests = np.arange(150).repeat(5)
    bootstrap = Bootstrap(guests, seed=0)
    # A guest's five reviews share their luck: resampling reviews instead of guests would find false winners.
    verdicts = [verdict(bootstrap.means(rng.normal(size=150)[guests])) for _ in range(300)]
    assert 0.9 < verdicts.count("tie") / 300 < 0.99


def test_pairing_finds_a_small_steady_gain_under_large_shared_noise():
    rng = np.random.default_rng(0)
    shared, bootstrap = rng.normal(0, 5, 400), Bootstrap(np.arange(400), seed=0)
    ahead, behind = bootstrap.means(shared + rng.normal(0.05, 0.1, 400)), bootstrap.means(shared)
    assert (verdict(ahead - behind), verdict(behind - ahead)) == ("better", "worse")


def test_bundling_many_guests_keeps_the_standard_error():
    cases = np.random.default_rng(0).normal(size=40_000)
    assert Bootstrap(np.arange(40_000), seed=0).means(np.sort(cases)).std() == pytest.approx(1 / 200, rel=0.1)

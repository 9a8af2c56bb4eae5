import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics as peer

from engine.errors import CannotRun
from engine.evaluation.bootstrap import Bootstrap, verdict
from engine.evaluation.leaderboard import leaderboard
from engine.evaluation.metrics import coverage, list_successes
from engine.evaluation.trial import Trial
from engine.recommenders.roster import Roster
from engine.recommenders.settings import RecommenderSettings
from engine.recommenders.visits import UNKNOWN


def trial_of(training, test):
    guests = pd.DataFrame({"user_id": np.arange(training.n_users).astype(str)})
    roster = Roster(guests, pd.DataFrame({"venue_id": np.arange(training.n_venues).astype(str)}), training.visited())
    return Trial(training, roster, pd.DataFrame({"scored": True} | test), seed=0)


@pytest.fixture(scope="module")
def trial(town, held_out):
    test = town.take(held_out)
    return trial_of(town.take(~held_out), {"user_id": test.users, "venue_id": test.venues, "rating": test.ratings})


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


def test_rating_metrics_agree_with_scikit_learn(trial, outcomes):
    board = leaderboard(trial, outcomes, seed=0).set_index(["model", "metric"])["value"]
    pair = trial.held_out["rating"], outcomes["bias"].forecasts
    assert board["bias", "mae"] == pytest.approx(peer.mean_absolute_error(*pair))
    assert board["bias", "mse"] == pytest.approx(peer.mean_squared_error(*pair))
    assert board["bias", "rmse"] == pytest.approx(peer.root_mean_squared_error(*pair))


def test_each_board_has_its_baseline_its_best_and_ties(trial, outcomes):
    board = leaderboard(trial, outcomes | {"twin": outcomes["ease"]}, seed=0).dropna(subset="low")
    assert ((board["low"] <= board["value"]) & (board["value"] <= board["high"])).all()
    words = board.set_index(["metric", "model"])[["against_best", "against_baseline"]].apply(tuple, axis=1)
    assert words["rmse"].to_dict() == {"bias": ("best", "better"), "average": ("worse", "baseline")}
    assert words["ndcg@10", "ease"] == ("best", "better")
    assert words["ndcg@10", "twin"] == ("tie", "better")
    assert words["ndcg@10", "popular"] == ("worse", "baseline")


def test_lists_are_judged_on_new_venues_that_known_guests_liked(town):
    been = town.venues[town.users == 3][0]
    test = {
        "user_id": [0, 1, 2, 3, 4, "stranger"],
        "venue_id": [39, 39, 39, been, 39, 39],
        "rating": [4, 3, np.nan, 5, 5, 5],
        "scored": [True, True, True, True, False, True],
    }
    assert trial_of(town, test).list_guests.tolist() == [0, 2]


def test_a_handful_of_guests_is_too_few_to_compare(town):
    small = trial_of(town, {"user_id": range(5), "venue_id": 39, "rating": 5.0})
    with pytest.raises(CannotRun, match="at least 20 guests"):
        leaderboard(small, {name: small.run(name, RecommenderSettings()) for name in ("popular", "bias")}, seed=0)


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

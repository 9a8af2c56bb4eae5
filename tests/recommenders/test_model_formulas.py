"""Our batch scoring against the libraries' own, and against the formulas written out."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import surprise
from implicit.cpu.als import AlternatingLeastSquares
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import cosine_similarity

from engine.recommenders.features.embeddings import rotation
from engine.recommenders.models.als import Als
from engine.recommenders.models.bias import Bias
from engine.recommenders.models.ease import Ease
from engine.recommenders.models.item_knn import ItemKnn
from engine.recommenders.models.linear import LinearStart
from engine.recommenders.models.popular import Popular
from engine.recommenders.models.ranking.logit import Choices, fit_choices
from engine.recommenders.registry import MODELS, RecommenderSettings

SETTINGS = RecommenderSettings()


@pytest.fixture
def spy(monkeypatch):
    """spy(cls) returns a list that gains each instance of the class that is fitted."""

    def watch(cls):
        seen, fit = [], cls.fit
        monkeypatch.setattr(cls, "fit", lambda self, *args, **kwargs: seen.append(self) or fit(self, *args, **kwargs))
        return seen

    return watch


@pytest.mark.parametrize(("name", "peer"), [("svd", surprise.SVD), ("svdpp", surprise.SVDpp)])
def test_untuned_factor_models_match_surprise_tuned_on_the_answers(name, peer, town, held_out):
    train, test = town.take(~held_out), town.take(held_out)
    table = pd.DataFrame({"guest": train.users, "venue": train.venues, "stars": train.ratings})
    rows = surprise.Dataset.load_from_df(table, surprise.Reader()).build_full_trainset()
    theirs = [
        surprise.accuracy.rmse(
            peer(n_factors=8, n_epochs=150, reg_all=penalty, random_state=0)
            .fit(rows)
            .test(zip(test.users, test.venues, test.ratings, strict=True)),
            verbose=False,
        )
        for penalty in (0.02, 0.1)
    ]
    errors = MODELS[name].model.fit(train, SETTINGS, seed=0).predict(test.users, test.venues) - test.ratings
    assert np.sqrt(np.mean(errors**2)) < 1.03 * min(theirs)


def test_nmf_has_no_biases_and_no_negative_factor(town):
    model = MODELS["nmf"].model.fit(town, RecommenderSettings(nmf={"epochs": 200, "regularisation": 0}), seed=0)
    assert not (model.mean or model.guest_bias.any() or model.venue_bias.any())
    assert min(model.guest_factors.min(), model.venue_factors.min()) == 0


@pytest.mark.parametrize("name", ["svd", "svdpp", "nmf"])
def test_no_learning_rate_makes_the_descent_overflow(name, town):
    model = MODELS[name].model.fit(town, RecommenderSettings(**{name: {"learning_rate": 5, "adapt": ()}}), seed=0)
    assert np.isfinite(model.predict(town.users, town.venues)).all()


@pytest.mark.parametrize("factors", [3, 30])  # fewer and more than the guest's visits
def test_als_solves_a_guest_as_implicit_does(town, spy, factors):
    fitted = spy(AlternatingLeastSquares)
    model = Als.fit(replace(town), RecommenderSettings(als={"factors": factors}), seed=0)
    theirs = fitted[-1].item_factors @ fitted[-1].recalculate_user(3, sparse.csr_matrix(town.visited()[[3]]))
    np.testing.assert_allclose(model.score(np.array([3]))[0].clip(0), theirs.clip(0), atol=1e-3)


def test_ease_is_a_ridge_regression_of_each_venue_on_the_others(town):
    visited = town.visited().toarray()
    ridge = Ridge(50, fit_intercept=False).fit(visited[:, 1:], visited[:, 0])
    np.testing.assert_allclose(
        Ease.fit(town, RecommenderSettings(ease={"penalty": 50, "signal": "visits"}), seed=0).weights.toarray()[:, 0],
        [0, *ridge.coef_],
        atol=1e-5,
    )


def test_ease_keeps_to_its_limits(town):
    weights = Ease.fit(town, RecommenderSettings(ease={"max_venues": 12, "neighbours": 3}), seed=0).weights
    assert np.count_nonzero(np.diff(weights.indptr)) == 12
    assert np.diff(weights.indptr).max() == 3


def test_the_bias_model_is_a_ridge_regression_on_guest_and_venue(town):
    model = Bias.fit(town, RecommenderSettings(bias={"guest_damping": 5, "venue_damping": 5}), seed=0)
    design = np.hstack([np.eye(town.n_users + 1)[town.users], np.eye(town.n_venues + 1)[town.venues]])
    ridge = Ridge(5, fit_intercept=False).fit(design, town.ratings - town.ratings.mean())
    np.testing.assert_allclose([*model.guest, *model.venue], ridge.coef_, atol=1e-3)


def test_popular_counts_each_guest_who_liked_a_venue_once(town):
    visits = replace(
        town,
        users=np.array([0, 0, 1, 2, 3]),
        venues=np.array([0, 0, 1, 1, 2]),
        ratings=np.array([5, 5, 4, np.nan, 3]),
        signals={},
        tastes=None,
    )
    assert Popular.fit(visits, SETTINGS, seed=0).fans[:3] * town.n_users == pytest.approx([1, 2, 0])


@pytest.mark.parametrize(("penalty", "slopes"), [(1e-6, [2, -1]), (1e9, [1, 0])])
def test_the_linear_start_moves_from_its_prior_to_least_squares(penalty, slopes):
    values = np.random.default_rng(0).normal(5, [1, 30], (200, 2))
    line = LinearStart.fit(values, values @ [2, -1], prior=np.array([1, 0]), penalty=penalty, kinds=np.zeros(2))
    assert line.slopes == pytest.approx(slopes, abs=1e-3)
    assert line.predict(np.full((1, 2), np.nan)) == pytest.approx(line.mean)


def test_the_linear_start_silences_a_kind_of_column_that_says_nothing():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(2000, 31))
    targets = 0.3 * values[:, 0] + rng.normal(size=2000)
    apart, together = (
        LinearStart.fit(values, targets, prior=np.zeros(31), penalty=1, kinds=kinds).slopes
        for kinds in (np.arange(31) > 0, np.zeros(31))
    )
    assert apart[0] == pytest.approx(0.3, abs=0.05)
    assert np.linalg.norm(apart[1:]) < np.linalg.norm(together[1:]) / 2


def test_the_conditional_logit_recovers_the_slopes_behind_the_choices():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(3000, 6, 2)).astype(np.float32)
    offered = np.tile(np.arange(6) < 5, (3000, 1))
    utilities = np.where(offered, values @ [1.0, -0.5] + rng.gumbel(size=(3000, 6)), -np.inf)
    chosen = utilities == utilities.max(axis=1, keepdims=True)
    lists = Choices(np.array(["a", "b"]), np.zeros(2), values, offered, chosen)
    line, light = fit_choices(lists, penalty=None)
    assert line.slopes == pytest.approx([1, -0.5], abs=0.07)
    assert fit_choices(lists._replace(values=values[::-1]), penalty=None)[1] > 20 * light  # features that say nothing


def test_item_knn_is_the_cosine_to_each_venues_nearest(town):
    options = {"damping": 0, "popularity_discount": 0.5, "neighbours": 3}
    weights = ItemKnn.fit(town, RecommenderSettings(item_knn=options), seed=0).weights.toarray()[0]
    cosines = cosine_similarity(town.visited().T)[0, 1:]
    assert np.sort(weights[weights > 0]) == pytest.approx(np.sort(cosines)[-3:], abs=1e-6)


def test_embeddings_on_other_axes_are_turned_back():
    rng = np.random.default_rng(0)
    target, turn = rng.normal(size=(50, 4)), np.linalg.qr(rng.normal(size=(4, 4)))[0]
    np.testing.assert_allclose(target @ turn @ rotation(target @ turn, target), target, atol=1e-9)

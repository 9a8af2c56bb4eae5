"""The Bayesian factor model on data in which each of its parts is planted."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from engine.recommenders.models.bfm import Bfm, BfmSettings
from engine.recommenders.models.bias import Bias
from engine.recommenders.models.factorising import gibbs
from engine.recommenders.registry import RecommenderSettings, adapt_models
from engine.recommenders.visits import Visits


def rmse(model, visits):
    return np.sqrt(np.mean((model.predict(visits.users, visits.venues) - visits.ratings) ** 2))


def against_bias(visits, held_out, **options):
    train, test, settings = visits.take(~held_out), visits.take(held_out), RecommenderSettings(bfm=options)
    return rmse(Bfm.fit(train, settings, seed=0), test) / rmse(Bias.fit(train, settings, seed=0), test)


def test_a_draw_is_from_the_posterior_of_a_bayesian_regression():
    rng, owners = np.random.default_rng(0), 4000  # all alike, so that their draws are a sample
    other, targets = rng.normal(size=(5, 3)).astype("f4"), rng.normal(size=5).astype("f4")
    prior, precisions = np.array([0.5, -1, 0], "f4"), np.array([1, 2, 4], "f4")
    means, draws, fitted = np.tile(prior, (owners, 1)), rng.standard_normal((owners, 3), "f4"), np.zeros(5, "f4")
    visits = np.tile(np.arange(5, dtype="i4"), owners)
    layout = np.arange(0, 5 * owners + 1, 5), visits, visits
    gibbs._draw_vectors(*layout, targets, np.float32(2), other, precisions, means, draws, fitted)
    design = np.column_stack([np.ones(5), other[:, 1:]])
    covariance = np.linalg.inv(np.diag(precisions) + 2 * design.T @ design)
    np.testing.assert_allclose(
        means[0], covariance @ (precisions * prior + 2 * design.T @ (targets - other[:, 0])), 1e-4
    )
    np.testing.assert_allclose(np.cov(draws.T), covariance, atol=0.015)
    np.testing.assert_allclose(fitted, other[:, 0] + design @ draws[-1], atol=1e-5)


def test_a_five_is_drawn_from_above_the_ceiling():
    draws = gibbs._above(1.0, np.zeros(5000, "f4"), 2.0, np.random.default_rng(0))
    assert stats.kstest(draws, stats.truncnorm(0.5, np.inf, scale=2).cdf).pvalue > 0.01


def test_factors_that_find_nothing_cost_little_and_ones_that_do_are_chosen(town, held_out):
    rng = np.random.default_rng(0)
    plain = replace(town, ratings=rng.normal(3, 0.5, town.n_venues)[town.venues] + rng.normal(0, 0.7, len(town)))
    assert against_bias(plain, held_out, factors=10) < 1.03
    assert adapt_models(town, ["bfm"], RecommenderSettings(), seed=0).settings.bfm.factors > 0


def test_where_a_guest_goes_tells_of_their_stars(town):
    """One side of town is generous. With two ratings each, guests' own stars hardly show it."""
    noise = np.random.default_rng(0).normal(0, 1, len(town))
    sided = replace(town, ratings=3 + 0.6 * (town.users % 2) + noise).take(np.arange(len(town)) % 8 < 3)
    forecasts = Bfm.of(sided, BfmSettings(), seed=0).predict(np.arange(298), np.zeros(298, int))
    assert stats.ttest_ind(forecasts[1::2], forecasts[::2]).statistic > 5


def test_one_bad_day_does_not_define_a_guest(town):
    rng, nth = np.random.default_rng(0), np.arange(len(town)) % 8
    days = np.maximum(nth - 4, 0)  # five reviews on the first day, and one on each of three others
    moods = rng.normal(0, 1, (town.n_users, 4))[town.users, days]
    stars = rng.normal(3, 0.5, town.n_users)[town.users] + moods + rng.normal(0, 0.3, len(town))
    moody = replace(town, ratings=stars, dates=(np.datetime64("2020-01-01") + days).astype("datetime64[s]"))
    assert against_bias(moody, nth == 7, factors=0, by_day=True) < 0.95 * against_bias(moody, nth == 7, adapt=())


def test_generosity_is_found_where_most_guests_wrote_once():
    rng = np.random.default_rng(0)
    users = np.append(np.arange(400).repeat(4), np.arange(400, 9000))
    stars = np.clip(np.round(4.3 + rng.normal(0, 1.2, 9000)[users] + rng.normal(0, 1, len(users))), 1, 5)
    thin = Visits(users, rng.integers(0, 30, len(users)), stars, 9000, pd.DataFrame(index=range(30)))
    fourth = (users < 400) & (np.arange(len(users)) % 4 == 0)
    assert against_bias(thin, fourth, adapt=()) == pytest.approx(0.97, abs=0.04)

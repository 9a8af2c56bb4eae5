import numpy as np
import pytest

from engine.explain.tree_shap import MANY_CASES, tree_shap
from engine.recommenders.models.boosted import load_xgboost


@pytest.mark.parametrize(
    "options", [{"max_depth": 3}, {"max_depth": 5}, {"gamma": 1e9}], ids=["shallow", "deep", "bare"]
)
def test_many_cases_get_the_values_that_xgboost_gives_each(options):
    rng, xgboost = np.random.default_rng(0), load_xgboost()
    values = rng.normal(size=(MANY_CASES, 6)).round(1).astype(np.float32)  # so that many lie on a threshold
    targets = values[:, 0] * values[:, 1] + np.abs(values[:, 2]) + rng.normal(size=len(values))
    values[rng.random(values.shape) < 0.1] = np.nan
    booster = xgboost.train(options, xgboost.DMatrix(values, targets), 8)
    expected = booster.predict(xgboost.DMatrix(values), pred_contribs=True)
    np.testing.assert_allclose(tree_shap(booster, values), expected, atol=1e-6)

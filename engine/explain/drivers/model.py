"""Boosted trees of a review's stars, in which praise can only add and a complaint can only cost.

The trees start from a share of a linear fit, because a sum of many features is what trees learn worst.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.explain.drivers.features import direction_of
from engine.processes import IMPORTING
from engine.recommenders.models.boosted import Boosted, load_xgboost
from engine.recommenders.models.linear import LinearStart

MAX_ROWS = 60_000  # to fit on
_LINEAR_SHARE = 0.5
_PENALTY = 10.0
_ROUNDS = 140
_PARAMETERS = {"max_depth": 3, "eta": 0.12, "min_child_weight": 10, "max_bin": 64, "colsample_bynode": 0.5}


@dataclass(frozen=True)
class Drivers(Boosted):
    """Its output is stars. They are not cut off at the ends of the scale, so that the effects add up to them."""

    @classmethod
    def fit(cls, features: pd.DataFrame, ratings: np.ndarray, *, seed: int) -> Self:
        xgboost = load_xgboost()
        chosen = np.sort(np.random.default_rng(seed).permutation(len(features))[:MAX_ROWS])
        features, ratings = features.iloc[chosen], ratings[chosen]
        values = features.to_numpy(np.float32)
        directions = tuple(features.columns.map(direction_of).tolist())
        centres = features.mean().fillna(0).to_numpy(float)
        slopes = _signed_ridge(np.nan_to_num(values - centres), ratings - ratings.mean(), np.array(directions))
        start = LinearStart(float(ratings.mean()), centres, _LINEAR_SHARE * slopes)
        parameters = _PARAMETERS | {"monotone_constraints": directions, "seed": seed}
        booster = xgboost.train(parameters, xgboost.DMatrix(values, ratings - start.predict(values)), _ROUNDS)
        return cls(features.columns.to_numpy(str), start, bytes(booster.save_raw("ubj")))


def _signed_ridge(values: np.ndarray, targets: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """Ridge regression whose slopes have the signs of `directions`, or are 0."""
    with IMPORTING:
        from scipy.optimize import nnls

    signed = values * directions
    root = np.linalg.cholesky(signed.T @ signed + _PENALTY * np.eye(len(directions)))
    return directions * nnls(root.T, np.linalg.solve(root, signed.T @ targets))[0]

"""Boosted trees of a review's stars, in which praise can only add and a complaint can only cost.

The trees start from a share of the summed wording, because a sum of many features is what trees learn worst.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.explain.drivers.features import WORDING, direction_of, kind_of
from engine.processes import threads
from engine.recommenders.models.boosted import Boosted
from engine.recommenders.models.linear import LinearStart

MAX_ROWS = 60_000  # to fit on
_WORDING_SHARE = 0.6
_ROUNDS = 140
_PARAMETERS = {"max_depth": 3, "eta": 0.12, "min_child_weight": 10, "max_bin": 64, "colsample_bynode": 0.5}


@dataclass(frozen=True)
class Drivers(Boosted):
    """Its output is stars. They are not cut off at the ends of the scale, so that the effects add up to them."""

    @classmethod
    def fit(cls, features: pd.DataFrame, ratings: np.ndarray, *, seed: int) -> Self:
        import xgboost

        chosen = np.sort(np.random.default_rng(seed).permutation(len(features))[:MAX_ROWS])
        features, ratings = features.iloc[chosen], ratings[chosen]
        values = features.to_numpy(np.float32)
        slopes = _WORDING_SHARE * (features.columns.map(kind_of) == WORDING)
        start = LinearStart(float(ratings.mean()), features.mean().fillna(0).to_numpy(float), slopes)
        directions = tuple(features.columns.map(direction_of).tolist())
        parameters = _PARAMETERS | {"monotone_constraints": directions, "seed": seed, "nthread": threads()}
        booster = xgboost.train(parameters, xgboost.DMatrix(values, ratings - start.predict(values)), _ROUNDS)
        return cls(features.columns.to_numpy(str), start, bytes(booster.save_raw("ubj")))

"""Boosted trees of a review's stars, in which praise can only add and a complaint can only cost.

The trees start from a share of the summed wording, because a sum of many features is what trees learn worst.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from engine.explain.drivers.features import direction_of
from engine.processes import threads

if TYPE_CHECKING:
    import xgboost

MAX_ROWS = 60_000  # to fit on
_WORDING_SHARE = 0.6
_ROUNDS = 140
_PARAMETERS = {"max_depth": 3, "eta": 0.12, "min_child_weight": 10, "max_bin": 64, "colsample_bynode": 0.5}
_FILE = "drivers.ubj"


def _head_start(features: pd.DataFrame) -> pd.DataFrame:
    return _WORDING_SHARE * features.filter(like=":wording")


@dataclass(frozen=True)
class Drivers:
    booster: "xgboost.Booster"

    @property
    def features(self) -> list[str]:
        return list(self.booster.feature_names)

    @classmethod
    def fit(cls, features: pd.DataFrame, ratings: np.ndarray, *, seed: int) -> Self:
        import xgboost

        chosen = np.sort(np.random.default_rng(seed).permutation(len(features))[:MAX_ROWS])
        features, head_start = features.iloc[chosen], _head_start(features.iloc[chosen])
        directions = tuple(direction_of(feature) for feature in features.columns)
        parameters = _PARAMETERS | {"monotone_constraints": directions, "seed": seed, "nthread": threads()}
        rest = xgboost.DMatrix(features, ratings[chosen] - head_start.sum(axis=1))
        booster = xgboost.train(parameters, rest, _ROUNDS)
        booster.set_attr(centres=head_start.mean().to_json())
        return cls(booster)

    def predict(self, features: pd.DataFrame) -> np.ndarray:
        """(n,) stars. They are not cut off at the ends of the scale, so that the effects add up to them."""
        features = features[self.features]
        return self.booster.inplace_predict(features) + _head_start(features).sum(axis=1).to_numpy()

    def effects(self, features: pd.DataFrame) -> tuple[pd.DataFrame, float]:
        """Exact SHAP values in stars, shaped as `features`, and the base value that they start from."""
        import xgboost

        features = features[self.features]
        parts = self.booster.predict(xgboost.DMatrix(features), pred_contribs=True)
        effects = pd.DataFrame(parts[:, :-1], index=features.index, columns=self.features)
        centres = pd.Series(json.loads(self.booster.attr("centres")), dtype=np.float32)
        effects[centres.index] += _head_start(features) - centres
        return effects, float(parts[0, -1] + centres.sum())

    def save(self, folder: Path) -> None:
        self.booster.save_model(folder / _FILE)

    @classmethod
    def load(cls, folder: Path) -> Self:
        import xgboost

        return cls(xgboost.Booster(model_file=folder / _FILE))

"""Boosted trees of a review's stars, in which praise can only add and a complaint can only cost."""

from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from engine.explain.drivers.features import direction_of
from engine.processes import threads

if TYPE_CHECKING:
    import xgboost

MAX_ROWS = 60_000  # to fit on
_ROUNDS = 160
_PARAMETERS = {"max_depth": 3, "eta": 0.15, "min_child_weight": 10, "max_bin": 64, "colsample_bynode": 0.5}
_FILE = "drivers.ubj"


class Drivers:
    def __init__(self, booster: "xgboost.Booster") -> None:
        self.booster = booster

    @property
    def features(self) -> list[str]:
        return list(self.booster.feature_names)

    @classmethod
    def fit(cls, features: pd.DataFrame, ratings: np.ndarray, *, seed: int) -> Self:
        import xgboost

        chosen = np.sort(np.random.default_rng(seed).permutation(len(features))[:MAX_ROWS])
        directions = tuple(direction_of(feature) for feature in features.columns)
        parameters = _PARAMETERS | {"monotone_constraints": directions, "seed": seed, "nthread": threads()}
        return cls(xgboost.train(parameters, xgboost.DMatrix(features.iloc[chosen], ratings[chosen]), _ROUNDS))

    def predict(self, features: pd.DataFrame) -> np.ndarray:
        """(n,) stars. They are not cut off at the ends of the scale, so that the effects add up to them."""
        return self.booster.inplace_predict(features[self.features])

    def effects(self, features: pd.DataFrame) -> tuple[pd.DataFrame, float]:
        """Exact SHAP values in stars, shaped as `features`, and the base value that they start from."""
        import xgboost

        parts = self.booster.predict(xgboost.DMatrix(features[self.features]), pred_contribs=True)
        return pd.DataFrame(parts[:, :-1], index=features.index, columns=self.features), float(parts[0, -1])

    def save(self, folder: Path) -> None:
        self.booster.save_model(folder / _FILE)

    @classmethod
    def load(cls, folder: Path) -> Self:
        import xgboost

        return cls(xgboost.Booster(model_file=folder / _FILE))

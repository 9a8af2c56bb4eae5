"""A linear model with XGBoost trees on top: the learner inside the hybrid and the ranker.

Reviews are noisy and most features are weak. A line gathers many small effects better than trees do, and the trees
add the bends and interactions.
"""

import sys
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from engine.errors import UserError
from engine.processes import IMPORTING
from engine.recommenders.models.linear import LinearStart
from engine.recommenders.settings import Section, Share
from engine.recommenders.stored import Stored

if TYPE_CHECKING:
    import xgboost

_OPENMP = {
    "darwin": "libomp. Run “brew install libomp”",
    "win32": "the Microsoft Visual C++ Redistributable. Install that",
}
BINS = 32
ROWS_FOR_BINS = 3_000
"""Finding the bins' edges on every row takes longer than growing the trees."""


class TreeSettings(Section, frozen=True):
    """XGBoost trees that start from a linear model."""

    linear_penalty: PositiveFloat = 300.0
    trees: PositiveInt = 60
    depth: PositiveInt = 4
    learning_rate: Share = 0.03
    row_share: Share = 0.7
    column_share: Share = 0.4
    min_leaf_weight: NonNegativeFloat = 100.0
    l1: NonNegativeFloat = 0.0
    l2: NonNegativeFloat = 100.0
    min_gain: NonNegativeFloat = 0.0


def load_xgboost() -> Any:
    """The module, kept to one core in this thread: on tables of our size, more cores mostly wait for one another.

    Its library needs an OpenMP runtime, which its wheels for macOS do not bring.
    """
    try:
        with IMPORTING:
            import xgboost
    except ValueError as error:  # its own XGBoostError, which cannot be imported without it
        remedy = _OPENMP.get(sys.platform, "libgomp. Install it with your system's package manager")
        raise UserError(f"XGBoost could not be loaded. It needs {remedy}, then resume the analysis.") from error
    xgboost.set_config(nthread=1)
    return xgboost


@dataclass(frozen=True)
class Boosted(Stored):
    """`columns` names the features, in the order that both parts expect. The trees may read only the first ones."""

    columns: np.ndarray
    start: LinearStart
    trees: bytes

    @cached_property
    def booster(self) -> "xgboost.Booster":
        return load_xgboost().Booster({"nthread": 1}, model_file=bytearray(self.trees))

    def for_trees(self, values: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(values[:, : self.booster.num_features() or None])

    def output(self, values: np.ndarray) -> np.ndarray:
        """(n,) from `values` (n, n_columns)."""
        if not len(values):
            return np.zeros(0)
        return self.start.predict(values) + self.booster.inplace_predict(self.for_trees(values), predict_type="margin")


def grow_trees(
    values: np.ndarray,
    targets: np.ndarray,
    start: LinearStart,
    options: TreeSettings,
    *,
    seed: int,
    lists: np.ndarray | None = None,
    width: int | None = None,
) -> bytes:
    """Trees that improve on `start`: by squared error, or by ranking within `lists` (n,), each row's list number.

    They read the first `width` columns, by default all.
    """
    xgboost = load_xgboost()
    parameters: dict[str, Any] = {
        "base_score": 0.0,
        "max_depth": options.depth,
        "eta": options.learning_rate,
        "subsample": options.row_share,
        "colsample_bynode": options.column_share,
        "min_child_weight": options.min_leaf_weight,
        "alpha": options.l1,
        "lambda": options.l2,
        "gamma": options.min_gain,
        "max_bin": BINS,
        "seed": seed,
    }
    if lists is not None:
        parameters |= {
            "objective": "rank:pairwise",
            "lambdarank_pair_method": "mean",
            "lambdarank_num_pair_per_sample": 2,
            "lambdarank_score_normalization": False,
        }
    margins, values = start.predict(values), np.ascontiguousarray(values[:, :width])
    step = len(values) // ROWS_FOR_BINS
    bins = xgboost.QuantileDMatrix(values[::step].copy(), max_bin=BINS) if step > 1 else None
    table = xgboost.QuantileDMatrix(values, targets, base_margin=margins, qid=lists, max_bin=BINS, ref=bins)
    return bytes(xgboost.train(parameters, table, options.trees if len(values) else 0).save_raw("ubj"))

"""XGBoost's TreeSHAP, sped up for many cases.

What a tree shares out depends only on which way a case goes at each of its splits. A shallow tree has few such
patterns, so XGBoost explains one case of each, and the others copy it.
"""

import json
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.recommenders.models.boosted import load_xgboost

if TYPE_CHECKING:
    import xgboost

MANY_CASES = 5_000
_MOST_SPLITS = 8  # a pattern is a byte


def tree_shap(booster: "xgboost.Booster", values: np.ndarray) -> np.ndarray:
    """(n_cases, n_features + 1); the last column is the base value."""
    if len(values) < MANY_CASES:
        return _each_case(booster, values)
    trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    splits = [_splits(tree) for tree in trees]
    if any(len(own) > _MOST_SPLITS for own in splits):
        return _each_case(booster, values)

    columns = np.ascontiguousarray(values.T, np.float32)
    effects = np.zeros((len(columns) + 1, len(values)), np.float32)
    effects[-1] = _each_case(booster, values[:1])[0, -1]
    for tree, own in zip(booster, splits, strict=True):
        patterns = np.zeros(len(values), np.uint8)
        for feature, threshold, missing_goes_left in own:
            patterns += patterns
            patterns += ~(columns[feature] >= threshold) if missing_goes_left else columns[feature] < threshold
        pattern, examples = patterns.astype(np.intp), np.zeros(2 ** len(own), np.intp)
        examples[pattern] = np.arange(len(values))
        shares = _each_case(tree, values[examples])
        for feature in {feature for feature, _, _ in own}:
            effects[feature] += shares[:, feature].take(pattern)
    return effects.T


def _splits(tree: dict[str, Any]) -> list[tuple[int, np.float32, bool]]:
    """Each split's feature and threshold, and whether a missing value goes left, as one under the threshold does."""
    nodes = zip(
        tree["split_indices"], tree["split_conditions"], tree["default_left"], tree["left_children"], strict=True
    )
    return [(feature, np.float32(threshold), bool(left)) for feature, threshold, left, child in nodes if child >= 0]


def _each_case(booster: "xgboost.Booster", values: np.ndarray) -> np.ndarray:
    return booster.predict(load_xgboost().DMatrix(values), pred_contribs=True)

"""Exact SHAP values of the hybrid: XGBoost's TreeSHAP for the trees, plus the line that they start from."""

from typing import NamedTuple

import numpy as np

from engine.recommenders.hybrid import Hybrid


class Attribution(NamedTuple):
    """`values` and `effects` are (n_pairs, n_features). A forecast is `base` plus its row of effects, in stars."""

    features: list[str]
    values: np.ndarray
    effects: np.ndarray
    base: float


def shap_values(hybrid: Hybrid, values: np.ndarray) -> Attribution:
    """`values` is (n_pairs, n_features), in the order of `hybrid.columns`."""
    import xgboost

    padded = np.vstack([values, hybrid.start.centres])  # XGBoost reports the base value only beside a row
    trees = hybrid.booster.predict(xgboost.DMatrix(padded), pred_contribs=True)
    base = hybrid.start.mean + float(trees[-1, -1])
    effects = hybrid.start.effects(values) + trees[:-1, :-1]

    # A forecast past the end of the scale is cut off there, and its effects shrink in proportion.
    totals = effects.sum(axis=1, keepdims=True)
    allowed = np.clip(totals, *(hybrid.scale - base))
    effects *= np.divide(allowed, totals, out=np.ones_like(totals), where=totals != 0)
    return Attribution(hybrid.columns.tolist(), values, effects, base)

"""Exact SHAP values of a line with trees on top: XGBoost's TreeSHAP, plus what each feature adds to the line."""

from typing import NamedTuple

import numpy as np

from engine.explain.tree_shap import tree_shap
from engine.recommenders.models.boosted import Boosted
from engine.recommenders.models.hybrid import Hybrid


class Attribution(NamedTuple):
    """`values` and `effects` are (n_cases, n_features). A case's output is `base` plus its row of effects."""

    features: list[str]
    values: np.ndarray
    effects: np.ndarray
    base: float


def attribute(model: Boosted, values: np.ndarray) -> Attribution:
    """Shares out `model.output(values)`. `values` is (n_cases, n_features), in the order of `model.columns`."""
    trees = _tree_effects(model, values if len(values) else model.start.centres[None])  # the base comes beside a row
    effects = model.start.effects(values)
    effects += trees[: len(values), :-1]
    return Attribution(model.columns.tolist(), values, effects, model.start.mean + float(trees[0, -1]))


def shap_values(hybrid: Hybrid, values: np.ndarray) -> Attribution:
    """Shares out the forecast stars. One past the end of the scale is cut off, and its effects shrink in proportion."""
    found = attribute(hybrid, values)
    totals = found.effects.sum(axis=1, keepdims=True)
    allowed = np.clip(totals, *(hybrid.scale - found.base))
    return found._replace(effects=found.effects * np.divide(allowed, totals, np.ones_like(totals), where=totals != 0))


def interactions(model: Boosted, values: np.ndarray, columns: np.ndarray, *, seed: int) -> np.ndarray:
    """(n_cases, n_features): how each other feature's effect moves when the masked `columns` are shuffled.

    It stays put unless the two share a branch of some tree, however closely they are correlated. This takes two passes
    of TreeSHAP, where the full matrix of SHAP interaction values takes two for every feature.
    """
    shuffled = np.where(columns, np.random.default_rng(seed).permutation(values), values)
    return (_tree_effects(model, shuffled) - _tree_effects(model, values))[:, :-1] * ~columns


def _tree_effects(model: Boosted, values: np.ndarray) -> np.ndarray:
    """(n_cases, n_features + 1); the last column is the trees' base value."""
    found = tree_shap(model.booster, model.for_trees(values))
    unread = np.zeros((len(values), values.shape[1] + 1 - found.shape[1]), found.dtype)
    return np.hstack([found[:, :-1], unread, found[:, -1:]]) if unread.size else found

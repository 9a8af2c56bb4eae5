"""A conditional logit: the line whose softmax over each guest's candidates best finds the ones that they chose."""

from typing import NamedTuple

import numpy as np
from scipy import special

from engine.recommenders.models.linear import LinearStart

STEPS = 12
FIRST_PENALTY, PENALTIES = 100.0, (10.0, 3_000.0)
_LISTS_FOR_CURVATURE = 1_500
_LISTS_AT_ONCE = 32  # these stay in the processor's cache


class Choices(NamedTuple):
    """`values` is (n_guests, n_candidates, k); the masks `offered` and `chosen` are (n_guests, n_candidates).

    `names` and `prior` (k,) are the features', and the slopes that hold if there is nothing to learn from.
    """

    names: np.ndarray
    prior: np.ndarray
    values: np.ndarray
    offered: np.ndarray
    chosen: np.ndarray


def fit_choices(lists: Choices, *, penalty: float | None) -> tuple[LinearStart, float]:
    """By Newton's method. Also returns the penalty, which MacKay's evidence updates find if none is given."""
    (_, prior, values, offered, chosen), weight = lists, penalty or FIRST_PENALTY
    if not len(values):
        return LinearStart(0.0, np.zeros(len(prior)), prior.astype(float)), weight
    means = values.mean(axis=1, keepdims=True)
    within = values - means
    rows = within.reshape(-1, len(prior))
    spreads = np.maximum(np.sqrt(np.einsum("ik,ik->k", rows, rows) / len(rows)), 1e-3)
    within /= spreads
    n_chosen, start = chosen.sum(axis=1, keepdims=True, dtype=np.float32), prior * spreads.astype(float)
    some = slice(None, None, max(len(values) // _LISTS_FOR_CURVATURE, 1))

    def log_chances(change: np.ndarray) -> np.ndarray:
        utilities = (rows @ (start + change).astype(np.float32)).reshape(chosen.shape)
        return special.log_softmax(np.where(offered, utilities, np.float32(-1e9)), axis=1)

    change = np.zeros(len(prior))
    logs = log_chances(change)
    for done in range(STEPS):
        chances = np.exp(logs)
        curvature = _curvature(within[some], chances[some], n_chosen[some]) * n_chosen.sum() / n_chosen[some].sum()
        if penalty is None and done > 1:
            sizes = np.linalg.eigvalsh(curvature).clip(min=0)
            determined = (sizes / (sizes + weight)).sum()
            weight = float(np.clip(determined / (change @ change + 1e-9), *PENALTIES))
        slope = (chosen - chances * n_chosen).ravel() @ rows - weight * change
        step = np.linalg.solve(curvature + weight * np.eye(len(prior)), slope)
        if done > 1 and step @ slope < 0.5:
            break
        before = logs[chosen].sum(dtype=float) - weight / 2 * change @ change
        for tried in change + step / 2.0 ** np.arange(8)[:, None]:
            logs = log_chances(tried)
            if logs[chosen].sum(dtype=float) - weight / 2 * tried @ tried >= before:
                break
        change = tried
    return LinearStart(0.0, means.mean(axis=(0, 1), dtype=float), (start + change) / spreads), weight


def _curvature(values: np.ndarray, chances: np.ndarray, n_chosen: np.ndarray) -> np.ndarray:
    """(k, k): the covariance of the features within each list, summed over the choices."""
    total = np.zeros((values.shape[2],) * 2)
    for first in range(0, len(values), _LISTS_AT_ONCE):
        some = slice(first, first + _LISTS_AT_ONCE)
        centred = values[some] - chances[some, None, :] @ values[some]
        centred *= np.sqrt(chances[some] * n_chosen[some])[..., None]
        rows = centred.reshape(-1, values.shape[2])
        total += rows.T @ rows
    return total

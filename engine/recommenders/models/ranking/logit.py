"""A conditional logit: the line whose softmax over each guest's candidates best finds the ones that they chose."""

import numpy as np
from scipy import special

from engine.recommenders.models.linear import LinearStart

STEPS = 12
FIRST_PENALTY, MOST_PENALTY = 100.0, 3_000.0
_LISTS_FOR_CURVATURE = 1_500


def fit_choices(
    values: np.ndarray, chosen: np.ndarray, offered: np.ndarray, *, prior: np.ndarray, penalty: float
) -> LinearStart:
    """By Newton's method, with the slopes drawn to `prior` (k,).

    How strongly is found from the data by MacKay's evidence updates, and is never below `penalty`.
    `values` is (n_guests, n_candidates, k); the masks `chosen` and `offered` are (n_guests, n_candidates).
    """
    if not len(values):
        return LinearStart(0.0, np.zeros(len(prior)), prior.astype(float))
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

    change, weight = np.zeros(len(prior)), max(penalty, FIRST_PENALTY)
    logs = log_chances(change)
    for done in range(STEPS):
        chances = np.exp(logs)
        curvature = _curvature(within[some], chances[some], n_chosen[some]) * n_chosen.sum() / n_chosen[some].sum()
        if done > 1:
            sizes = np.linalg.eigvalsh(curvature).clip(min=0)
            determined = (sizes / (sizes + weight)).sum()
            weight = max(min(determined / (change @ change + 1e-9), MOST_PENALTY), penalty)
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
    return LinearStart(0.0, means.mean(axis=(0, 1), dtype=float), (start + change) / spreads)


def _curvature(values: np.ndarray, chances: np.ndarray, n_chosen: np.ndarray) -> np.ndarray:
    """(k, k): the covariance of the features within each list, summed over the choices."""
    centred = values - chances[:, None, :] @ values
    rows = (centred * np.sqrt(chances * n_chosen)[..., None]).reshape(-1, values.shape[2])
    return (rows.T @ rows).astype(float)

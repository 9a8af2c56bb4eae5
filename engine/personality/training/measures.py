"""How well scores tell the two sides of a trait apart. Labels and scores have shape (n_authors, n_traits)."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.personality.calibration import probability

_RESAMPLES = 1000


def auc(labels: NDArray[np.bool_], scores: NDArray[np.floating]) -> NDArray[np.float64]:
    """(n_traits,) areas under the ROC curve; NaN for a trait with one side only."""
    ranks, high = pd.DataFrame(scores).rank().to_numpy(), labels.sum(axis=0)
    pairs = high * (len(labels) - high)
    return ((ranks * labels).sum(axis=0) - high * (high + 1) / 2) / np.where(pairs > 0, pairs, np.nan)


def auc_intervals(labels: NDArray[np.bool_], scores: NDArray[np.floating], *, seed: int) -> NDArray[np.float64]:
    """(n_traits + 1, 3): each trait's AUC and then their mean, with a 95% bootstrap interval over authors."""
    draws = np.random.default_rng(seed).integers(len(labels), size=(_RESAMPLES, len(labels)))
    times = np.array([np.bincount(rows, minlength=len(labels)) for rows in [np.arange(len(labels)), *draws]], float)
    aucs = np.column_stack([_resampled_aucs(high, own, times) for high, own in zip(labels.T, scores.T, strict=True)])
    aucs = np.column_stack([aucs, aucs.mean(axis=1)])
    return np.column_stack([aucs[0], *np.nanquantile(aucs[1:], [0.025, 0.975], axis=0)])


def _resampled_aucs(
    high: NDArray[np.bool_], scores: NDArray[np.floating], times: NDArray[np.float64]
) -> NDArray[np.float64]:
    """One trait's AUC for each row of `times`, which says how often each author was drawn."""
    wins = (1 + np.sign(scores[high, None] - scores[~high])) / 2
    pairs = times[:, high].sum(axis=1) * times[:, ~high].sum(axis=1)
    return ((times[:, high] @ wins) * times[:, ~high]).sum(axis=1) / np.where(pairs > 0, pairs, np.nan)


def separation(labels: NDArray[np.bool_], scores: NDArray[np.floating]) -> NDArray[np.float64]:
    """(2, n_traits): the offset and gain that turn scores into log-odds when both sides are equally common.

    This is linear discriminant analysis. A score that points the wrong way gets no gain.
    """
    sides = [np.where(side, scores, np.nan) for side in (labels, ~labels)]
    high, low = (np.nanmean(side, axis=0) for side in sides)
    variance = np.mean([np.nanvar(side, axis=0) for side in sides], axis=0)
    return np.array([(high + low) / 2, np.maximum(high - low, 0) / np.maximum(variance, 1e-12)])


def calibration_error(labels: NDArray[np.bool_], probabilities: NDArray[np.floating]) -> float:
    """The mean gap between stated and observed shares, over five bins of all traits, with both sides weighted alike."""
    weights = (1 / np.where(labels, labels.sum(axis=0), (~labels).sum(axis=0))).ravel()
    bins = np.digitize(probabilities.ravel(), np.quantile(probabilities, [0.2, 0.4, 0.6, 0.8]))
    return float(np.abs(np.bincount(bins, weights * (probabilities - labels).ravel())).sum() / weights.sum())


def held_out_figures(labels: NDArray[np.bool_], log_odds: NDArray[np.floating], *, seed: int) -> dict[str, Any]:
    """The part of a report about a file's test rows."""
    return {
        "authors": len(labels),
        "auc": auc_intervals(labels, log_odds, seed=seed).round(4).tolist(),
        "calibration_error": round(calibration_error(labels, probability(log_odds)), 4),
    }

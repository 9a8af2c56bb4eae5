"""How well scores tell the two sides of a trait apart. Labels and scores have shape (n_authors, n_traits)."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_RESAMPLES = 1000


def auc(labels: NDArray[np.bool_], scores: NDArray[np.floating]) -> NDArray[np.float64]:
    """(n_traits,) areas under the ROC curve; NaN for a trait with one side only."""
    ranks, high = pd.DataFrame(scores).rank().to_numpy(), labels.sum(axis=0)
    pairs = high * (len(labels) - high)
    return ((ranks * labels).sum(axis=0) - high * (high + 1) / 2) / np.where(pairs > 0, pairs, np.nan)


def auc_intervals(labels: NDArray[np.bool_], scores: NDArray[np.floating], *, seed: int) -> NDArray[np.float64]:
    """(n_traits + 1, 3): each trait's AUC and then their mean, with a 95% bootstrap interval over authors."""
    draws = np.random.default_rng(seed).integers(len(labels), size=(_RESAMPLES, len(labels)))
    aucs = np.array([auc(labels[rows], scores[rows]) for rows in [np.arange(len(labels)), *draws]])
    aucs = np.column_stack([aucs, aucs.mean(axis=1)])
    return np.column_stack([aucs[0], *np.nanquantile(aucs[1:], [0.025, 0.975], axis=0)])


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

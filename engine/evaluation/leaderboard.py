"""The two leaderboards, stars and lists, as one long table."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.columns import RATING, USER_ID
from engine.errors import CannotRun
from engine.evaluation.bootstrap import Bootstrap, interval, verdict
from engine.evaluation.metrics import coverage, list_successes, rating_errors
from engine.evaluation.trial import Outcome, Trial
from engine.recommenders.registry import FALLBACK

AVERAGE = "average"
"""The trivial forecast: the mean of the training ratings, for everyone. The trivial list is the popular one."""
MIN_GUESTS = 20


class Estimate(NamedTuple):
    value: float
    resampled: np.ndarray


def leaderboard(trial: Trial, outcomes: dict[str, Outcome], *, seed: int) -> pd.DataFrame:
    """A row per board, model and metric. A board with too few guests for an interval is left out.

    Columns: board (stars or lists), model, metric, value, low, high (its 95% interval), gap_low, gap_high (that of
    the value less the best model's), against_best (best, tie or worse), against_baseline (baseline, better, tie or
    worse), cases (reviews or guests scored).
    """
    rows = _star_rows(trial, outcomes, seed) + _list_rows(trial, outcomes, seed)
    if not rows:
        raise CannotRun(f"Comparing models needs held-out reviews by at least {MIN_GUESTS} guests; the file has fewer.")
    return pd.DataFrame(rows)


def _star_rows(trial: Trial, outcomes: dict[str, Outcome], seed: int) -> list[dict]:
    counts = (trial.held_out["scored"] & trial.held_out[RATING].notna()).to_numpy()
    forecasts = {name: outcome.forecasts[counts] for name, outcome in outcomes.items() if outcome.forecasts is not None}
    ratings = trial.held_out[RATING].to_numpy(float)[counts]
    guests = pd.factorize(trial.held_out[USER_ID][counts])[0]
    guests = np.where(guests < 0, len(guests) + np.arange(len(guests)), guests)  # each unnamed review stands alone
    if not forecasts or len(np.unique(guests)) < MIN_GUESTS:
        return []
    forecasts[AVERAGE] = np.full(len(ratings), np.nanmean(trial.training.ratings))
    errors = {name: rating_errors(ratings, forecast) for name, forecast in forecasts.items()}
    metrics = _estimates(errors, Bootstrap(guests, seed=seed))
    metrics["rmse"] = {name: Estimate(mse.value**0.5, mse.resampled**0.5) for name, mse in metrics["mse"].items()}
    return [{"board": "stars", **row, "cases": len(ratings)} for row in _compared(metrics, AVERAGE, sign=-1)]


def _list_rows(trial: Trial, outcomes: dict[str, Outcome], seed: int) -> list[dict]:
    if len(trial.list_guests) < MIN_GUESTS:
        return []
    successes = {name: list_successes(outcome.lists, trial.liked) for name, outcome in outcomes.items()}
    rows = _compared(_estimates(successes, Bootstrap(trial.list_guests, seed=seed)), FALLBACK, sign=1)
    rows += [
        {"model": name, "metric": "coverage", "value": coverage(outcome.lists, trial.training.n_venues)}
        for name, outcome in outcomes.items()
    ]
    return [{"board": "lists", **row, "cases": len(trial.list_guests)} for row in rows]


def _estimates(cases: dict[str, dict[str, np.ndarray]], bootstrap: Bootstrap) -> dict[str, dict[str, Estimate]]:
    """From each model's cases by metric, to each metric's estimates by model."""
    metrics: dict[str, dict[str, Estimate]] = {}
    for name, by_metric in cases.items():
        for metric, values in by_metric.items():
            metrics.setdefault(metric, {})[name] = Estimate(float(values.mean()), bootstrap.means(values))
    return metrics


def _compared(metrics: dict[str, dict[str, Estimate]], baseline: str, *, sign: int) -> list[dict]:
    """`sign` is 1 where more is better and -1 where less is."""
    rows = []
    for metric, estimates in metrics.items():
        best = max(estimates, key=lambda name: sign * estimates[name].value)
        for name, (value, resampled) in estimates.items():
            low, high = interval(resampled)
            gap_low, gap_high = interval(resampled - estimates[best].resampled)
            over_best, over_baseline = (sign * (resampled - estimates[other].resampled) for other in (best, baseline))
            rows.append(
                {
                    "model": name,
                    "metric": metric,
                    "value": value,
                    "low": low,
                    "high": high,
                    "gap_low": gap_low,
                    "gap_high": gap_high,
                    "against_best": "best" if name == best else verdict(over_best),
                    "against_baseline": "baseline" if name == baseline else verdict(over_baseline),
                }
            )
    return rows

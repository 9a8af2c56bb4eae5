"""The leaderboards, as one long table."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.errors import CannotRun
from engine.evaluation.bootstrap import Bootstrap, interval, verdict
from engine.evaluation.metrics import RELEVANT, coverage, held_out_successes, list_successes, novelty, rating_errors
from engine.evaluation.trial import Outcome, Trial
from engine.recommenders.registry import FALLBACK

AVERAGE = "average"
"""The trivial forecast: the mean of the training ratings, for everyone. The trivial list is the popular one."""
MIN_GUESTS = 20
SEGMENTS = {"new": (0, 0), "light": (1, 4), "heavy": (5, np.inf)}
"""By the number of venues that the guest reviewed in the training part."""

Cases = dict[str, dict[str, np.ndarray]]
"""For each model and metric, the terms of its mean."""


class Estimate(NamedTuple):
    value: float
    resampled: np.ndarray


def leaderboard(trial: Trial, outcomes: dict[str, Outcome]) -> pd.DataFrame:
    """A row per board, segment of guests, model and metric. Segments too small for an interval are left out.

    Columns: board (stars, lists, or held_out for a guest's own visits), segment (all or one of SEGMENTS), model,
    metric, value, low, high (its 95% interval), gap_low, gap_high (that of the value less the best model's),
    against_best (best, tie or worse), against_baseline (baseline, better, tie or worse), cases (reviews or guests).
    """
    rows = [*_star_rows(trial, outcomes), *_list_rows(trial, outcomes)]
    if not any(row["segment"] == "all" for row in rows):
        raise CannotRun(f"Comparing models needs held-out reviews by at least {MIN_GUESTS} guests; the file has fewer.")
    return pd.DataFrame(rows)


def _star_rows(trial: Trial, outcomes: dict[str, Outcome]) -> Iterator[dict]:
    counted = trial.counted
    forecasts = {name: found.forecasts[counted] for name, found in outcomes.items() if found.forecasts is not None}
    if not forecasts:
        return
    ratings, people = trial.held_out.ratings[counted], trial.held_out.people[counted]
    forecasts[AVERAGE] = np.full(len(ratings), np.nanmean(trial.training.ratings))
    errors = {name: rating_errors(ratings, forecast) for name, forecast in forecasts.items()}
    segments = {"all": np.ones(len(ratings), bool)} | _segments(trial.history_sizes(trial.held_out.users[counted]))
    for segment, chosen in segments.items():
        yield from _board("stars", segment, _narrowed(errors, chosen), people[chosen], trial.seed)

    successes = {name: held_out_successes(people, ratings, forecast) for name, forecast in forecasts.items()}
    yield from _board("held_out", "all", successes, np.unique(people[ratings >= RELEVANT]), trial.seed)


def _list_rows(trial: Trial, outcomes: dict[str, Outcome]) -> Iterator[dict]:
    """New guests get the same popular list from every model, so "all" is of known guests."""
    sizes = trial.history_sizes(trial.list_guests)
    known = sizes > 0
    if known.sum() < MIN_GUESTS:
        return
    successes = {name: list_successes(found.lists.venues, trial.liked) for name, found in outcomes.items()}
    for segment, chosen in ({"all": known} | _segments(sizes)).items():
        yield from _board("lists", segment, _narrowed(successes, chosen), np.flatnonzero(chosen), trial.seed)

    for name, found in outcomes.items():
        picks = found.lists.venues[known]
        spread = {
            "coverage": coverage(picks, trial.training.n_venues),
            "novelty": novelty(picks, trial.visited.sum(axis=0), trial.training.n_users),
        }
        for metric, value in spread.items():
            yield {
                "board": "lists",
                "segment": "all",
                "model": name,
                "metric": metric,
                "value": value,
                "cases": len(picks),
            }


def _segments(sizes: np.ndarray) -> dict[str, np.ndarray]:
    return {name: (sizes >= fewest) & (sizes <= most) for name, (fewest, most) in SEGMENTS.items()}


def _narrowed(cases: Cases, chosen: np.ndarray) -> Cases:
    return {name: {metric: terms[chosen] for metric, terms in by_metric.items()} for name, by_metric in cases.items()}


def _board(board: str, segment: str, cases: Cases, people: np.ndarray, seed: int) -> Iterator[dict]:
    if len(np.unique(people)) < MIN_GUESTS:
        return
    bootstrap, metrics = Bootstrap(people, seed=seed), dict[str, dict[str, Estimate]]()
    for name, by_metric in cases.items():
        for metric, terms in by_metric.items():
            metrics.setdefault(metric, {})[name] = Estimate(float(terms.mean()), bootstrap.means(terms))
    if "mse" in metrics:
        metrics["rmse"] = {name: Estimate(mse.value**0.5, mse.resampled**0.5) for name, mse in metrics["mse"].items()}
    baseline, sign = FALLBACK if board == "lists" else AVERAGE, -1 if board == "stars" else 1
    for metric, estimates in metrics.items():
        for row in _compared(estimates, baseline, sign):
            yield {"board": board, "segment": segment, "metric": metric, **row, "cases": len(people)}


def _compared(estimates: dict[str, Estimate], baseline: str, sign: int) -> Iterator[dict]:
    """`sign` is 1 where more is better and -1 where less is."""
    best = max(estimates, key=lambda name: sign * estimates[name].value)
    for name, (value, resampled) in estimates.items():
        gap, gain = resampled - estimates[best].resampled, resampled - estimates[baseline].resampled
        yield {
            "model": name,
            "value": value,
            **dict(zip(("low", "high", "gap_low", "gap_high"), interval(resampled) + interval(gap), strict=True)),
            "against_best": "best" if name == best else verdict(sign * gap),
            "against_baseline": "baseline" if name == baseline else verdict(sign * gain),
        }

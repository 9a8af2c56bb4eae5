"""The sentiment hybrid as the Green Food paper judges it: forecasts of a review's sentiment, by MAE and F1."""

import numpy as np
import pandas as pd

from engine.evaluation.bootstrap import Bootstrap, interval, verdict
from engine.recommenders.models.cb import Cb
from engine.recommenders.models.hr import Hr
from engine.recommenders.models.sentiment_hybrid.holdout import Holdout
from engine.recommenders.models.sentiment_hybrid.scores import sentiment_of
from engine.recommenders.models.sentiment_hybrid.settings import SentimentHybridSettings
from engine.recommenders.models.time_hr import TimeHr
from engine.recommenders.models.user_cf import UserCf
from engine.recommenders.visits import Visits

STUDIED = {"time_hr": TimeHr, "hr": Hr, "cb": Cb, "user_cf": UserCf}
CONSTANT = "constant"
"""The trivial forecast: the median score for every pair, which no other constant beats on MAE."""
MOST_ASKED = 100_000
NEIGHBOURS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)
WEIGHTS = tuple(tenths / 10 for tenths in range(11))


def study(visits: Visits, options: SentimentHybridSettings, *, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table, on a 75/25 split, and the curves, on a second such split within the 75.

    A setting read off the curves has therefore not seen the reviews that the table is scored on.
    """
    test = Holdout.within(visits, options, most=MOST_ASKED, seed=seed)
    inner = Holdout.within(test.known, options, most=MOST_ASKED, seed=seed)
    return table(test, inner, options, seed=seed), curves(inner, options)


def table(test: Holdout, inner: Holdout, options: SentimentHybridSettings, *, seed: int) -> pd.DataFrame:
    """A row per model, and one for CONSTANT, scored on `test`. A half-life is fitted on `inner` alone.

    Columns: model, mae with its 95% interval low to high, against_best (best, tie or worse), f1 (a score above 0 is
    liked), informed (the share of forecasts with any tag or neighbour behind them), half_life, cases.
    """
    chosen = {name: model.parameters(options, inner) for name, model in STUDIED.items()}
    averages = {name: test.forecast(parameters) for name, parameters in chosen.items()}
    forecasts = {name: average.means for name, average in averages.items()}
    forecasts[CONSTANT] = np.full(len(test.truth), np.nanmedian(sentiment_of(test.known)))

    bootstrap = Bootstrap(test.asked.users, seed=seed)
    errors = {name: np.abs(forecast - test.truth) for name, forecast in forecasts.items()}
    best = min(errors, key=lambda name: errors[name].mean())
    return pd.DataFrame(
        {
            "model": name,
            "mae": error.mean(),
            **dict(zip(("low", "high"), interval(bootstrap.means(error)), strict=True)),
            "against_best": "best" if name == best else verdict(bootstrap.means(errors[best] - error)),
            "f1": f1(forecasts[name] > 0, test.truth > 0),
            "informed": (averages[name].weights > 0).mean() if name in averages else np.nan,
            "half_life": chosen[name].half_life if name in chosen else None,
            "cases": len(error),
        }
        for name, error in errors.items()
    ).astype({"half_life": float})


def curves(inner: Holdout, options: SentimentHybridSettings) -> pd.DataFrame:
    """setting (neighbours or content_weight), value, model and mae: one setting varies and the others stay."""
    sweeps: dict[str, tuple[tuple, tuple]] = {
        "neighbours": (NEIGHBOURS, ("time_hr", "hr", "user_cf")),
        "content_weight": (WEIGHTS, ("time_hr", "hr")),
    }
    chosen = {name: model.parameters(options, inner) for name, model in STUDIED.items()}
    rows = [
        (setting, value, name, inner.error(chosen[name]._replace(**{setting: value})))
        for setting, (values, names) in sweeps.items()
        for name in names
        for value in sorted({*values, getattr(options, setting)})
    ]
    return pd.DataFrame(rows, columns=["setting", "value", "model", "mae"])


def f1(forecast: np.ndarray, truth: np.ndarray) -> float:
    return float(2 * (forecast & truth).sum() / max(forecast.sum() + truth.sum(), 1))

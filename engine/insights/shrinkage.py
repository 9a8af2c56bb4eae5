"""Means of small groups, pulled towards the overall mean so that three reviews top no list."""

import numpy as np
import pandas as pd

Z_95 = 1.96
_MAX_PRIOR_WEIGHT = 200  # in observations; keeps the order meaningful when groups hardly differ


def shrink(n: pd.Series, mean: pd.Series, variance: pd.Series, times: pd.Series | int = 1) -> pd.DataFrame:
    """Empirical Bayes `estimate`, with its 95% interval `low` to `high`, from each group's count, mean and variance.

    The spread within and between groups comes from a one-way analysis of variance. An empty group gets nulls.
    In that analysis, a row stands for so many `times` a group like it.
    """
    n = n.where(n > 0).astype(float)
    groups, total = (times * n.notna()).sum(), (times * n).sum()
    overall = (times * n * mean).sum() / max(total, 1)
    squares_between = (times * n * (mean - overall) ** 2).sum()
    if total > groups:
        within = (times * (n - 1) * variance).sum() / (total - groups)
    else:  # no group has two observations, so all the spread has to count as noise
        within = squares_between / (groups - 1) if groups > 1 else np.nan
    weight = 0.0
    if groups > 1 and within > 0:
        between = (squares_between - (groups - 1) * within) / (total - (times * n**2).sum() / total)
        weight = within / max(between, within / _MAX_PRIOR_WEIGHT)
    estimate = (n * mean + weight * overall) / (n + weight)
    margin = Z_95 * np.sqrt(within / (n + weight))
    return pd.DataFrame({"estimate": estimate, "low": estimate - margin, "high": estimate + margin})

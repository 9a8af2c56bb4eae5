"""Tests against chance. A sentence that claims a difference, a cost or a kind of guest has passed one of them.

A page picks its headline from many candidates, so all of those are tested together, by `sides` or `discoveries`.
"""

import numpy as np
import pandas as pd
from scipy.special import betaincinv, ndtr, xlogy

from engine.insights.shrinkage import Z_95

# At most 5% of claims may appear on shuffled data. The tests are approximate, so they aim at half of that.
LEVEL = 0.025


def discoveries(p: pd.Series, false_share: float = LEVEL, by: pd.Series | None = None) -> pd.Series:
    """Which p-values pass the Benjamini-Hochberg procedure. A null was not tested, and does not count.

    With `by`, the procedure is run within each of its groups.
    """
    if by is not None:
        groups = p.groupby(by)
        passing = p.where(p <= false_share * groups.rank(method="max") / groups.transform("count"))
        return p <= passing.groupby(by).transform("max")
    passing = p[p <= false_share * p.rank(method="max") / p.count()]
    return p <= (passing.max() if len(passing) else -1)


def could_pass(least_p: pd.Series, false_share: float = LEVEL) -> pd.Series:
    """Tarone's rule: the tests worth counting, given the least p that each could reach. Counts too small to pass
    would only raise the bar for the others.
    """
    bars = false_share / np.arange(1, len(least_p) + 2)
    within = np.searchsorted(np.sort(least_p.dropna()), bars, side="right") <= np.arange(1, len(bars) + 1)
    return least_p <= bars[within.argmax()]


def sides(difference: pd.Series, p: pd.Series, by: pd.Series | None = None) -> pd.Series:
    """1 or -1 for the differences that are beyond chance, allowing for their number; else 0."""
    return np.sign(difference).where(discoveries(p, by=by), 0).fillna(0).astype(int)


def p_of_z(z: pd.Series) -> pd.Series:
    """Two-sided, for a number of standard errors."""
    return 2 * ndtr(-z.abs())


def z_of_skewed(z: pd.DataFrame, skewness: np.ndarray) -> pd.DataFrame:
    """The normal equivalent of standard scores whose distribution is skewed (Wilson and Hilferty).

    Most guests say next to nothing of a topic and a few say much, so a high mean is far commoner than its z suggests.
    """
    skewness = np.where(abs(skewness) < 1e-6, 1e-6, skewness)
    return 6 / skewness * (np.cbrt(1 + skewness * z / 2) - 1) + skewness / 6


def sides_of_ranges(difference: pd.Series, low: pd.Series, high: pd.Series) -> pd.Series:
    """As `sides`, for differences whose 95% ranges are `low` to `high`."""
    return sides(difference, p_of_z(difference / ((high - low) / (2 * Z_95)).where(high > low)))


def p_values(
    n_before: pd.Series, before: pd.Series, n_after: pd.Series, after: pd.Series, dispersion: pd.Series | float = 1
) -> pd.Series:
    """Two-sided, for a difference between two means of values from 0 to 1.

    The binomial deviance allows for the skew of ratings: among five-star reviews, two one-star reviews are not the
    rare event that a t-test takes them for.
    """
    both = (n_before * before + n_after * after) / (n_before + n_after)

    def log_likelihood(mean: pd.Series) -> pd.Series:
        share = mean.to_numpy(float, na_value=np.nan).clip(0, 1)
        return pd.Series(xlogy(share, share) + xlogy(1 - share, 1 - share), mean.index)

    gain = (
        n_before * log_likelihood(before)
        + n_after * log_likelihood(after)
        - (n_before + n_after) * log_likelihood(both)
    )
    return (2 * ndtr(-np.sqrt((2 * gain / dispersion).clip(lower=0)))).fillna(1)


def rate_ratio_range(count: float, n: float, count_before: float, n_before: float) -> tuple[float, float]:
    """The 95% range of one share of reviews over another, by Jeffreys' interval for the first count among the two.

    That takes counts as Poisson. A common remark varies less than that, so its counts weigh more.
    """
    weight = 1 / max(1 - count * count_before * (1 / n + 1 / n_before) / max(count + count_before, 1), 0.25)
    share = betaincinv(weight * count + 0.5, weight * count_before + 0.5, [LEVEL, 1 - LEVEL])
    low, high = share / (1 - share) * n_before / n
    return float(low) if count else 0.0, float(high) if count_before else np.inf


def p_of_stars(
    n: pd.Series, stars: pd.Series, n_others: pd.Series, others: pd.Series, variance: pd.Series | float
) -> pd.Series:
    """As `p_values`, for two mean ratings out of 5. `variance` is that of single ratings, over both groups."""
    own, rest = (stars.clip(1, 5) - 1) / 4, (others.clip(1, 5) - 1) / 4
    both = (n * own + n_others * rest) / (n + n_others)
    return p_values(n, own, n_others, rest, variance / 16 / (both * (1 - both)))


def against_the_rest(n: pd.Series, mean: pd.Series, variance: pd.Series | None = None, *, fewest: int = 5) -> pd.Series:
    """`sides` of each group against all the others together. Groups of fewer than `fewest` are not tested.

    `mean` is a share of yes-or-no answers or, given each group's `variance`, a mean of any values from 0 to 1.
    """
    total, summed = n.sum(), (n * mean).sum()
    n_rest = (total - n).where(n < total)
    rest, dispersion = (summed - n * mean) / n_rest, 1.0
    if variance is not None and 0 < summed < total:
        overall = summed / total
        squares = ((n - 1) * variance).sum() + (n * (mean - overall) ** 2).sum()
        dispersion = squares / total / (overall * (1 - overall))
    return sides(mean - rest, p_values(n, mean, n_rest, rest, dispersion).where(n >= fewest))

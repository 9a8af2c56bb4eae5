"""Paired bootstrap over guests: every model is scored on the same resamples, so shared luck cancels."""

import numpy as np

RESAMPLES = 1_000
MAX_BUNDLES = 2_000
"""Past this many guests, random bundles of guests are resampled. The spread is the same and the cost is bounded."""


class Bootstrap:
    def __init__(self, guests: np.ndarray, *, seed: int) -> None:
        """`guests` (n_cases,) says whose each case is. A guest's cases are drawn together."""
        rng = np.random.default_rng(seed)
        distinct, numbers = np.unique(guests, return_inverse=True)
        n_bundles = min(len(distinct), MAX_BUNDLES)
        self._bundles = rng.permutation(len(distinct))[numbers] % n_bundles
        drawn = rng.integers(n_bundles, size=(RESAMPLES, n_bundles))
        self._draws = np.array([np.bincount(resample, minlength=n_bundles) for resample in drawn], float)
        self._sizes = self._draws @ np.bincount(self._bundles)

    def means(self, cases: np.ndarray) -> np.ndarray:
        """(RESAMPLES,): the mean of `cases` (n_cases,) in each resample."""
        return self._draws @ np.bincount(self._bundles, cases) / self._sizes


def interval(resampled: np.ndarray) -> tuple[float, float]:
    """The central 95%."""
    low, high = np.quantile(resampled, [0.025, 0.975])
    return float(low), float(high)


def verdict(advantage: np.ndarray) -> str:
    """ "better", "worse" or "tie", from one model's advantage over another in each resample."""
    low, high = interval(advantage)
    if low > 1e-9:
        return "better"
    return "worse" if high < -1e-9 else "tie"

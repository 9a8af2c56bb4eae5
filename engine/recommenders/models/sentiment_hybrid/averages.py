"""Weighted means that remember their weight, and the mix of two of them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Average(NamedTuple):
    """Where `weights` is 0 there was nothing to average, and the entry of `means` is a stand-in."""

    means: np.ndarray
    weights: np.ndarray


def average(totals: np.ndarray, weights: np.ndarray, otherwise: np.ndarray) -> Average:
    means = np.broadcast_to(otherwise, totals.shape).copy()
    return Average(np.divide(totals, weights, out=means, where=weights > 0), weights)


def mix(share: float, first: Callable[[], Average], second: Callable[[], Average]) -> Average:
    """share * first + (1 - share) * second. A side without a share is not computed."""
    if share in (0, 1):
        return first() if share else second()
    return Average(*(share * ours + (1 - share) * theirs for ours, theirs in zip(first(), second(), strict=True)))

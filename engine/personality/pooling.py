"""Means of noisy scores by group: reviews by reviewer, or fans by venue."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse
from numpy.typing import NDArray

Z_95 = 1.96
MIN_GROUPS_TO_CORRELATE = 20

_TINY = 1e-12


def averaging(
    group: NDArray[np.integer], n_groups: int, weights: NDArray[np.floating] | None = None
) -> scipy.sparse.csr_matrix:
    """(n_groups, n_members): multiply by it for each group's weighted mean. An empty group's is 0."""
    shares = (1 if weights is None else weights) / np.bincount(group, weights)[group]
    return scipy.sparse.csr_matrix((shares, (group, np.arange(len(group)))), shape=(n_groups, len(group)))


@dataclass(frozen=True)
class Grouped:
    """Members, each with scores made from some words, a weight, and a group from 0 to n_groups - 1."""

    scores: NDArray[np.float64]  # (n_members, n_traits)
    words: NDArray[np.float64]
    weights: NDArray[np.float64]
    group: NDArray[np.int64]

    @cached_property
    def shares(self) -> scipy.sparse.csr_matrix:
        """(n_groups, n_members): each member's share of its group's weight."""
        return averaging(self.group, self.group.max(initial=-1) + 1, self.weights)

    def shrunk(
        self, wanted: NDArray[np.bool_] | slice = slice(None)
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Each wanted group's empirical Bayes distance from the overall mean, and its 95% margin: (n, n_traits).

        A member is its group's level plus noise of variance `per_word / words + per_member`.
        """
        squared_shares = self.shares.power(2)
        regression = np.linalg.pinv(np.column_stack([np.ones(len(self.words)), self.words])) * self.words
        concentration, brevity = squared_shares @ np.ones(len(self.words)), squared_shares @ (1 / self.words)
        pairs = np.maximum(1 - concentration, 0)

        def of_trait(scores: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
            scores = scores - np.average(scores, weights=self.weights)
            means, squares = self.shares @ scores, scores**2
            per_word, constant = np.maximum(regression @ squares, _TINY)
            from_words = brevity * per_word

            # Products of different members of a group estimate the variance between groups, whatever the noise is like.
            products, spread = means**2 - squared_shares @ squares, from_words + concentration * constant
            trust = 1 / (spread + np.median(spread)) ** 2
            evidence = max(trust @ pairs, _TINY)
            between = trust @ products / evidence
            error = np.sqrt(2 * (trust * spread) ** 2 @ pairs + _TINY) / evidence

            noise = from_words[wanted] + concentration[wanted] * max(constant - max(between, 0), 0)
            between = max(between, error)  # too little data must not pass for proof that all groups are alike
            reliability = between / (between + noise)
            return reliability * means[wanted], Z_95 * np.sqrt(reliability * noise)

        distances, margins = zip(*map(of_trait, self.scores.T), strict=True)
        return np.column_stack(distances), np.column_stack(margins)

    def split_half(self, chosen: NDArray[np.bool_], *, seed: int) -> pd.DataFrame:
        """A row per trait: how two random halves of each `chosen` group agree, stepped up by Spearman-Brown.

        Columns: `groups` that could be halved, and `reliability` with its 95% interval `low` to `high`.
        """
        halvable = chosen & (np.bincount(self.group) > 1)
        n_groups, n_traits = int(halvable.sum()), self.scores.shape[1]
        correlations = np.full((3, n_traits), np.nan)
        if n_groups >= MIN_GROUPS_TO_CORRELATE:
            half, members = np.zeros(len(self.group), bool), np.flatnonzero(halvable[self.group])
            shuffle = np.random.default_rng(seed).random(len(half))
            places = np.flatnonzero(halvable.repeat(np.bincount(self.group)))  # among all members, group by group
            half[members[np.lexsort([shuffle[members], self.group[members]])]] = places % 2
            first, second = (self._standardised(side, halvable) for side in (half, ~half))
            fisher = np.arctanh(np.clip((first * second).mean(axis=0), -0.999, 0.999))
            correlations = np.maximum(np.tanh(fisher + np.outer([0, -Z_95, Z_95], (n_groups - 3) ** -0.5)), 0)
        reliability, low, high = 2 * correlations / (1 + correlations)
        return pd.DataFrame({"groups": n_groups, "reliability": reliability, "low": low, "high": high})

    def _standardised(self, members: NDArray[np.bool_], groups: NDArray[np.bool_]) -> NDArray[np.float64]:
        shares = self.shares[groups]
        shares.data *= members[shares.indices]
        sums = np.column_stack([shares @ scores for scores in self.scores.T])
        means = sums / np.maximum(shares @ members, _TINY)[:, None]
        return (means - means.mean(axis=0)) / np.maximum(means.std(axis=0), 1e-6)

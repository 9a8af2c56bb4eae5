"""A Gibbs sampler for matrix factorisation that learns its own penalties.

It is Salakhutdinov and Mnih's BPMF with the two additions that Rendle, Zhang and Koren (2019) found strongest: implicit
feedback on both sides, and time. Each guest and venue has a vector, a bias and then factors. Its prior mean is a
regression on where the guest went (or on who came), as in Macau (Simm et al.), so a sweep costs no more than BPMF's.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse, special

from engine.recommenders.visits import Visits

IMPLICIT_WIDTH = 16
POWER_STEPS = 3
BURN_IN = 1 / 3
STARTING_SPREAD = 0.15


class Posterior(NamedTuple):
    """Posterior means: `guests` (n_users + 1, 1 + factors) and `venues` likewise. Without ratings, a row is average.

    A latent rating past `ceiling` is written as the top of the scale. `spreads` (n_users + 1,) is its deviation.
    """

    mean: float
    guests: np.ndarray
    venues: np.ndarray
    spreads: np.ndarray
    ceiling: float


def sample(visits: Visits, *, factors: int, sweeps: int, by_day: bool, seed: int) -> Posterior:
    """Every visit must have a rating. `by_day` gives each guest a mood for each day on which they wrote."""
    rng, mean = np.random.default_rng(seed), float(visits.ratings.mean())
    guests, venues = _sides(visits, factors, rng)
    latent = (visits.ratings - mean).astype(np.float32)
    levels = np.unique(visits.ratings)
    ceiling, at_top = float(levels[-2:].mean()), np.flatnonzero((visits.ratings == levels[-1]) & (len(levels) > 1))
    moods = _Moods(visits) if by_day and visits.dates is not None else None
    fitted, mood = np.zeros_like(latent), np.zeros_like(latent)
    precision = 1 / (latent.var() + 0.01)
    for sweep in range(sweeps):
        keep = sweep >= int(BURN_IN * sweeps)
        for side, other in ((guests, venues), (venues, guests)):
            side.draw(other, latent - mood, precision, fitted, rng, keep=keep)
        if moods:
            mood = moods.draw(latent - fitted, precision, rng, keep=keep)
        fitted += mood
        precision = _precision(latent - fitted, 0.01, rng)
        latent[at_top] = _above(ceiling - mean, fitted[at_top], float(precision**-0.5), rng)

    guest_vectors = guests.posterior_means()
    if moods:
        guest_vectors[:, 0] += moods.usual()
    doubt = 1 / (guests.precisions[0] + precision * np.bincount(visits.users, minlength=visits.n_users + 1))
    spreads = np.sqrt(1 / precision + doubt).astype(np.float32)
    return Posterior(mean, guest_vectors, venues.posterior_means(), spreads, ceiling)


class _Side:
    """The guests or the venues that have a rating, numbered anew. `numbers` (n_visits,) says whose each visit is."""

    def __init__(
        self, met: np.ndarray, numbers: np.ndarray, others: np.ndarray, implicit: np.ndarray, start: np.ndarray
    ):
        self._met, self._order = met, np.argsort(numbers, kind="stable").astype(np.int32)
        self._starts, self._others = np.append(0, np.bincount(numbers).cumsum()), others[self._order]
        self._sizes = np.diff(self._starts).astype(np.float32)
        sizes = np.log1p(self._sizes)[:, None]
        facts = np.hstack([np.full_like(sizes, 3), _standard(sizes), _standard(implicit)], dtype=np.float32)
        # On its principal axes, the regression's weights are independent and need no system solved.
        self._strengths, axes = np.linalg.eigh((facts.T @ facts).astype(float))
        self._strengths, self._facts = self._strengths.clip(0), facts @ axes.astype(np.float32)
        self.vectors = np.hstack([np.zeros_like(sizes), start], dtype=np.float32)
        self.precisions = np.append(3, np.full(start.shape[1], 20)).astype(np.float32)
        self._weight_precisions = np.full(len(self.precisions), 300.0)
        self._prior, self._total, self._kept = np.zeros_like(self.vectors), np.zeros_like(self.vectors), 0

    def draw(
        self,
        other: "_Side",
        targets: np.ndarray,
        precision: float,
        fitted: np.ndarray,
        rng: np.random.Generator,
        *,
        keep: bool,
    ) -> None:
        """New vectors, which `fitted` (n_visits,) follows; then their prior's weights and penalties."""
        means, expected = self._prior, self._prior[:, 0].copy()
        self.vectors = rng.standard_normal(self.vectors.shape, np.float32)
        layout = self._starts, self._order, self._others
        _draw_vectors(
            *layout, targets, np.float32(precision), other.vectors, self.precisions, means, self.vectors, fitted
        )
        if keep:  # the conditional means average to the same as the draws, with less noise
            self._total, self._kept = self._total + means, self._kept + 1
        certainty = self._strengths[:, None] * self.precisions + self._weight_precisions
        weights = self._facts.T @ self.vectors * self.precisions / certainty
        weights += rng.standard_normal(weights.shape) / np.sqrt(certainty)
        self._prior = self._facts @ weights.astype(np.float32)
        self._weight_precisions = _precision(weights, 0.001, rng)
        # Where most guests wrote once, draws of the biases' precision would take thousands of sweeps to arrive.
        # MacKay's evidence update takes a few.
        evidence, shifts = np.float32(precision) * self._sizes, means[:, 0] - expected
        self.precisions[0] = (1 + (evidence / (evidence + self.precisions[0])).sum()) / (0.1 + shifts @ shifts)
        self.precisions[1:] = _precision(self.vectors[:, 1:] - self._prior[:, 1:], 0.1, rng)

    def posterior_means(self) -> np.ndarray:
        table = np.tile(self._total.mean(axis=0, dtype=float).astype(np.float32), (len(self._met), 1))
        table[self._met] = self._total
        return table / self._kept


class _Moods:
    """What all of a guest's reviews of one day have in common. Undated ones count as one day."""

    def __init__(self, visits: Visits) -> None:
        days = np.unique(np.asarray(visits.dates, "datetime64[D]").view(np.int64), return_inverse=True)[1]
        cells, self._cells, self._sizes = np.unique(
            days * visits.n_users + visits.users, return_inverse=True, return_counts=True
        )
        self._owners, self._n_users = cells % visits.n_users, visits.n_users
        self._precision, self._total, self._kept = 30.0, np.zeros(len(cells)), 0

    def draw(self, errors: np.ndarray, precision: float, rng: np.random.Generator, *, keep: bool) -> np.ndarray:
        """(n_visits,)."""
        certainty = self._precision + precision * self._sizes
        means = precision * np.bincount(self._cells, errors) / certainty
        moods = means + rng.standard_normal(len(means)) / np.sqrt(certainty)
        self._precision = float(_precision(moods, 0.01, rng))
        if keep:
            self._total, self._kept = self._total + means, self._kept + 1
        return moods.astype(np.float32)[self._cells]

    def usual(self) -> np.ndarray:
        """(n_users + 1,): a forecast has no date, so it takes the guest's mean mood, each day counting once."""
        days = np.bincount(self._owners, minlength=self._n_users + 1)
        return np.bincount(self._owners, self._total / self._kept, self._n_users + 1) / (days + 1)


def _sides(visits: Visits, factors: int, rng: np.random.Generator) -> tuple[_Side, _Side]:
    met = [
        np.bincount(owners, minlength=count + 1) > 0
        for owners, count in ((visits.users, visits.n_users), (visits.venues, visits.n_venues))
    ]
    users, venues = (
        (mask.cumsum(dtype=np.int32) - 1)[owners]
        for mask, owners in zip(met, (visits.users, visits.venues), strict=True)
    )
    went, came = _implicit_feedback(users, venues, rng)
    # Tastes tend to follow the axes of who goes where, but for the first, which is popularity.
    start = rng.normal(0, STARTING_SPREAD, (len(came), factors))
    axes = came[:, 1 : factors + 1]
    start[:, : axes.shape[1]] = STARTING_SPREAD * (axes - axes.mean(axis=0)) / (axes.std(axis=0) + 1e-6)
    return _Side(met[0], users, venues, went, np.zeros((len(went), factors))), _Side(met[1], venues, users, came, start)


def _implicit_feedback(
    users: np.ndarray, venues: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Where each guest went and who came to each venue, on the leading axes of the visit matrix (a randomised SVD)."""
    per_guest, per_venue = np.bincount(users), np.bincount(venues)
    weights = ((per_guest + 1) ** -0.5)[users] * ((per_venue + 10) ** -0.25)[venues]
    matrix = sparse.csr_array((weights.astype(np.float32), (users, venues)))
    axes = rng.standard_normal((len(per_venue), IMPLICIT_WIDTH + 4), np.float32)
    for _ in range(POWER_STEPS):
        axes = np.linalg.qr(matrix.T @ (matrix @ axes))[0]
    went = matrix @ axes
    went = went @ np.linalg.eigh(went.T @ went)[1][:, ::-1][:, :IMPLICIT_WIDTH]
    came = matrix.sign().T @ went / (went.std(axis=0) + 1e-3) / np.sqrt(per_venue + 1)[:, None]
    return went, came


def _standard(columns: np.ndarray) -> np.ndarray:
    """Centred, and scaled by one number, so that weak axes stay weak."""
    centred = columns - columns.mean(axis=0)
    return centred / (centred.std() + 1e-4)


def _precision(values: np.ndarray, rate: float, rng: np.random.Generator) -> np.ndarray:
    """A draw of the precision of each column, whose mean is 0, under the prior Gamma(1, rate)."""
    return np.asarray(rng.gamma(1 + len(values) / 2, 1 / (rate + np.einsum("i...,i...->...", values, values) / 2)))


def _above(floor: float, means: np.ndarray, spread: float, rng: np.random.Generator) -> np.ndarray:
    """Normal draws, given that they pass `floor`."""
    tails = (1 - rng.random(len(means), np.float32)) * special.ndtr((means - floor) / spread)
    return np.maximum(means - spread * special.ndtri(tails.clip(1e-12, 1 - 1e-6)), floor)


@njit(cache=True, nogil=True, error_model="numpy", fastmath=True)
def _draw_vectors(
    starts: np.ndarray,
    order: np.ndarray,
    others: np.ndarray,
    targets: np.ndarray,
    precision: float,
    other_vectors: np.ndarray,
    precisions: np.ndarray,
    means: np.ndarray,
    draws: np.ndarray,
    fitted: np.ndarray,
) -> None:
    """A Bayesian regression for each owner, whose visits are `order[starts[owner] : starts[owner + 1]]`.

    `means` goes in as the prior's and comes out as the posterior's. `draws` goes in as standard normal noise.
    """
    width = len(precisions)
    root, right, row = np.empty((width, width), np.float32), np.empty(width, np.float32), np.empty(width, np.float32)
    row[0] = 1
    for owner in range(len(starts) - 1):
        for a in range(width):
            for b in range(a):
                root[a, b] = 0
            root[a, a], right[a] = precisions[a], precisions[a] * means[owner, a]
        for at in range(starts[owner], starts[owner + 1]):
            target = targets[order[at]] - other_vectors[others[at], 0]
            for a in range(1, width):
                row[a] = other_vectors[others[at], a]
            for a in range(width):
                weighted = precision * row[a]
                right[a] += weighted * target
                for b in range(a + 1):
                    root[a, b] += weighted * row[b]
        for a in range(width):  # Cholesky in place, and the forward substitution
            for b in range(a + 1):
                rest = root[a, b]
                for c in range(b):
                    rest -= root[a, c] * root[b, c]
                root[a, b] = rest / root[b, b] if b < a else np.sqrt(max(rest, precisions[a]))
            for c in range(a):
                right[a] -= root[a, c] * right[c]
            right[a] /= root[a, a]
        for a in range(width - 1, -1, -1):
            mean, draw = right[a], right[a] + draws[owner, a]
            for c in range(a + 1, width):
                mean -= root[c, a] * means[owner, c]
                draw -= root[c, a] * draws[owner, c]
            means[owner, a], draws[owner, a] = mean / root[a, a], draw / root[a, a]
        for at in range(starts[owner], starts[owner + 1]):
            total = draws[owner, 0] + other_vectors[others[at], 0]
            for a in range(1, width):
                total += draws[owner, a] * other_vectors[others[at], a]
            fitted[order[at]] = total

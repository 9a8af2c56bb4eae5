"""Stochastic gradient descent for SVD, SVD++ and NMF, which can be paused, scored and continued."""

import numpy as np
from numba import njit

from engine.recommenders.models.bias import Bias, BiasSettings
from engine.recommenders.visits import Visits

STARTING_SPREAD = 0.05


class Descent:
    """r = mu + b_u + b_i + q_i . (p_u + |N(u)|^-1/2 * sum of y_j over N(u)), as Koren fits it, from the bias model.

    Each rating penalises its factors by `regularisation`. On top of that, every guest and venue is damped as in the
    bias model, once, so that one with few ratings stays near the average. The y_j are learned only if `implicit`.
    With `non_negative` there are no biases: the factors stay at 0 or above, and are drawn to the size that gives mu.
    """

    def __init__(
        self, visits: Visits, damping: BiasSettings, *, factors: int, implicit: bool, non_negative: bool, seed: int
    ) -> None:
        self._rng, self._implicit, self._non_negative = np.random.default_rng(seed), implicit, non_negative
        order = self._rng.permutation(len(visits))  # files come sorted, which misleads the descent
        order = order[np.argsort(visits.users[order], kind="stable")]
        sizes = (
            np.bincount(visits.users, minlength=visits.n_users + 1),
            np.bincount(visits.venues, minlength=visits.n_venues + 1),
        )
        bias = Bias.of(visits, damping)
        self.mean = 0.0 if non_negative else bias.mean
        self._centre = float(np.sqrt(max(bias.mean, 0) / factors)) if non_negative else 0.0
        self._starts, self._guests = np.append(0, sizes[0].cumsum()), np.flatnonzero(sizes[0])
        self._visits = visits.venues[order].astype(np.int32), (visits.ratings[order] - self.mean).astype(np.float32)

        def start(own: np.ndarray, size: np.ndarray, damping: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            vectors = STARTING_SPREAD * self._rng.standard_normal((len(size), factors), np.float32)
            vectors *= (size / (size + damping))[:, None]
            if non_negative:
                vectors += self._centre * (1 + own / max(bias.mean, 1))[:, None] - vectors.mean(axis=1, keepdims=True)
                own, vectors = np.zeros_like(own), vectors.clip(0)
            return own.astype(np.float32), vectors, (damping / np.maximum(size, 1)).astype(np.float32)

        self._guest_side = start(bias.guest, sizes[0], damping.guest_damping)
        self._venue_side = start(bias.venue, sizes[1], damping.venue_damping)
        self._implied = np.zeros_like(self._venue_side[1])

    def run(self, epochs: int, *, rate: float, regularisation: float) -> None:
        for _ in range(epochs):
            _epoch(
                *(self._rng.permutation(self._guests), self._starts, *self._visits),
                *(*self._guest_side, *self._venue_side, self._implied),
                *(np.float32(rate), np.float32(regularisation), np.float32(self._centre)),
                *(self._implicit, self._non_negative),
            )

    def state(self) -> tuple[float, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """mu, b_u, b_i, p_u and q_i. The y_j are added into p_u, so SVD++ scores like plain SVD."""
        (guest_bias, guests, _), (venue_bias, venues, _) = self._guest_side, self._venue_side
        guests = guests.copy()
        if self._implicit:
            sums = np.add.reduceat(self._implied[self._visits[0]], self._starts[self._guests])
            guests[self._guests] += sums / np.sqrt(np.diff(self._starts)[self._guests, None])
        return self.mean, guest_bias.copy(), venue_bias.copy(), guests, venues.copy()


@njit(cache=True, nogil=True, error_model="numpy", fastmath=True)
def _epoch(
    guests: np.ndarray,
    starts: np.ndarray,
    venues: np.ndarray,
    targets: np.ndarray,
    guest_bias: np.ndarray,
    p: np.ndarray,
    guest_damping: np.ndarray,
    venue_bias: np.ndarray,
    q: np.ndarray,
    venue_damping: np.ndarray,
    y: np.ndarray,
    rate: float,
    penalty: float,
    centre: float,
    implicit: bool,
    non_negative: bool,
) -> None:
    """A guest at a time, so that the y_j are read and moved once for all of a guest's ratings."""
    width, one = p.shape[1], np.float32(1)
    floor, bias_rate = np.float32(0 if non_negative else -1e3), np.float32(0 if non_negative else rate)
    implied, moved = np.empty(width, np.float32), np.empty(width, np.float32)
    for u in guests:
        share = np.float32((starts[u + 1] - starts[u]) ** -0.5)
        for f in range(width):
            implied[f] = moved[f] = 0
        for at in range(starts[u], starts[u + 1] if implicit else 0):
            for f in range(width):
                implied[f] += share * y[venues[at], f]
        for at in range(starts[u], starts[u + 1]):
            i = venues[at]
            error, sum_p, sum_q = targets[at] - guest_bias[u] - venue_bias[i], np.float32(0), np.float32(0)
            for f in range(width):
                error -= q[i, f] * (p[u, f] + implied[f] + moved[f])
                sum_p += p[u, f] - centre
                sum_q += q[i, f] - centre
            error = min(max(error, np.float32(-5)), np.float32(5))  # so that no learning rate overflows
            guest_bias[u] = (guest_bias[u] + bias_rate * error) / (one + bias_rate * guest_damping[u])
            venue_bias[i] = (venue_bias[i] + bias_rate * error) / (one + bias_rate * venue_damping[i])
            step = rate * error
            keep_p = one / (one + rate * (penalty + guest_damping[u]))
            keep_q = one / (one + rate * (penalty + venue_damping[i]))
            # Without biases, centre * sum acts as one, and is damped as one.
            pull_p, pull_q = rate * centre**2 * guest_damping[u] * sum_p, rate * centre**2 * venue_damping[i] * sum_q
            implicit_step = step if implicit else np.float32(0)
            for f in range(width):
                taste, quality = p[u, f] + implied[f] + moved[f], q[i, f]
                p[u, f] = min(
                    max(centre + keep_p * (p[u, f] + step * quality - pull_p - centre), floor), np.float32(1e3)
                )
                q[i, f] = min(max(centre + keep_q * (quality + step * taste - pull_q - centre), floor), np.float32(1e3))
                moved[f] += implicit_step * quality
        for at in range(starts[u], starts[u + 1] if implicit else 0):
            keep = one / (one + rate * (penalty + venue_damping[venues[at]]))
            for f in range(width):
                y[venues[at], f] = keep * (y[venues[at], f] + share * moved[f])

"""From a model's raw score to log-odds, at any length of text."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Calibration:
    """Log-odds are `gain * (score - offset)`, with both measured at several lengths and interpolated between them."""

    lengths: NDArray[np.float64]  # (n_lengths,) words, increasing
    offsets: NDArray[np.float64]  # (n_lengths, n_traits)
    gains: NDArray[np.float64]

    def log_odds(self, scores: NDArray[np.floating], words: NDArray[np.integer]) -> NDArray[np.float64]:
        """(n_texts, n_traits). Below the shortest measured length they fade to 0 with the words."""
        fading = np.minimum(words / self.lengths[0], 1)[:, None]
        return fading * self._at(words, self.gains) * (scores - self._at(words, self.offsets))

    def _at(self, words: NDArray[np.integer], table: NDArray[np.float64]) -> NDArray[np.float64]:
        position = np.log(np.maximum(words, 1))
        return np.column_stack([np.interp(position, np.log(self.lengths), column) for column in table.T])


def probability(log_odds: NDArray[np.floating]) -> NDArray[np.float64]:
    return 0.5 + 0.5 * np.tanh(log_odds / 2, dtype=np.float64)

"""Ridge regression in dual form. With the Gram matrices in hand, trying a setting costs one solve per fold."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import scipy.linalg
import scipy.sparse
from numpy.typing import NDArray

from engine.personality.terms import PAIR, PIECE, STYLE, WORD

_DENSE_SHARE = 0.04  # a column fuller than this is multiplied faster as a dense one


class Setting(NamedTuple):
    penalty: float
    style_share: float

    def shares(self) -> dict[str, float]:
        """Each kind of term's share of the kernel's variance."""
        rest = 1 - self.style_share
        return {WORD: 0.3 * rest, PAIR: 0.4 * rest, PIECE: 0.3 * rest, STYLE: self.style_share}


class DualRidge:
    """Fits `targets` (n_rows, n_traits) on any subset of the rows, with an intercept and a weight for each row."""

    def __init__(
        self,
        features: Mapping[str, scipy.sparse.csr_matrix],
        targets: NDArray[np.floating],
        row_weights: NDArray[np.floating],
    ) -> None:
        self._features, self._targets, self._row_weights = features, targets.astype(np.float32), row_weights
        self._grams, self._variances = {}, {}
        for kind, matrix in features.items():
            gram = _gram(matrix)
            means = gram.mean(axis=0, dtype=np.float64)
            gram -= means[:, None]
            gram -= means - means.mean()
            self._grams[kind], self._variances[kind] = gram, max(float(gram.diagonal().mean()), 1e-6)

    def kernel(self, setting: Setting) -> NDArray[np.float32]:
        kernel = np.ones((len(self._targets),) * 2, np.float32)  # the ones fit the intercept
        for kind, factor in self._factors(setting).items():
            kernel += factor * self._grams[kind]
        return kernel

    def solve(self, kernel: NDArray[np.float32], penalty: float, rows: NDArray[np.bool_]) -> NDArray[np.float32]:
        """Dual coefficients (n_rows, n_traits), 0 outside `rows`. `kernel @ duals` are the predictions."""
        system = kernel[np.ix_(rows, rows)]
        system[np.diag_indices_from(system)] += penalty / self._row_weights[rows]
        duals = np.zeros_like(self._targets)
        duals[rows] = scipy.linalg.cho_solve(scipy.linalg.cho_factor(system.T, overwrite_a=True), self._targets[rows])
        return duals

    def weights(self, duals: NDArray[np.float32], setting: Setting) -> dict[str, NDArray[np.float32]]:
        """(n_terms, n_traits) for each kind. They give the same predictions, less a constant."""
        centred = duals - duals.mean(axis=0)
        return {kind: factor * (self._features[kind].T @ centred) for kind, factor in self._factors(setting).items()}

    def _factors(self, setting: Setting) -> dict[str, float]:
        return {kind: share / self._variances[kind] for kind, share in setting.shares().items()}


def _gram(matrix: scipy.sparse.csr_matrix) -> NDArray[np.float32]:
    full = np.bincount(matrix.indices, minlength=matrix.shape[1]) > _DENSE_SHARE * matrix.shape[0]
    dense, sparse = matrix[:, full].toarray(), matrix[:, ~full]
    return dense @ dense.T + (sparse @ sparse.T).toarray()

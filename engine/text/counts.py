"""Sparse counts per text."""

import numpy as np
import scipy.sparse
from numpy.typing import NDArray


def count_matrix(
    text_index: NDArray[np.integer], term: NDArray[np.integer], *, n_texts: int, n_terms: int
) -> scipy.sparse.csr_matrix:
    """(n_texts, n_terms) counts of the (text, term) pairs. A negative term is not counted."""
    counted = term >= 0
    ones = np.ones(np.count_nonzero(counted), np.int32)
    return scipy.sparse.csr_matrix((ones, (text_index[counted], term[counted])), shape=(n_texts, n_terms))

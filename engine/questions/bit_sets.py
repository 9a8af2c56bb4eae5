"""Handing a query many rows at once."""

import numpy as np
import pandas as pd


def among(column: str, numbers: pd.Series, name: str) -> tuple[str, dict[str, object]]:
    """SQL for a column that holds one of these numbers, and its parameter: bits, as a long list is slow to bind."""
    chosen = np.zeros(np.max(numbers.to_numpy(), initial=0) + 2, bool)
    chosen[numbers] = True
    return f"get_bit(${name}::BLOB::BIT, least({column}, {len(chosen) - 1})::INT) = 1", {
        name: np.packbits(chosen).tobytes()
    }

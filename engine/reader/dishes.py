"""What the reader says of dishes, in the form in which an analysis keeps it for each batch."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from engine.reader.reading import Reading

_STEPS = 50  # probabilities are kept to the nearest 0.02, which compresses to about a byte a token in all
_DISH_COLUMNS = ("start", "end", "confidence", "sentiment")


@dataclass(frozen=True, eq=False)
class DishReading:
    """`dishes`, `in_dish` and `token_opinions` of a `Reading`. `table` has a row per text."""

    table: pa.Table

    @classmethod
    def of(cls, reading: Reading) -> Self:
        tokens, dishes, opinions = reading.tokens, reading.dishes, reading.token_opinions
        per_token = {"in_dish": reading.in_dish, "negative": opinions[:, 0], "positive": opinions[:, 2]}
        lists = {
            name: pa.LargeListArray.from_arrays(tokens.offsets, np.rint(values * _STEPS).astype(np.uint8))
            for name, values in per_token.items()
        }
        offsets = np.searchsorted(dishes["text_index"], np.arange(tokens.n_texts + 1))
        lists |= {name: pa.LargeListArray.from_arrays(offsets, dishes[name].to_numpy()) for name in _DISH_COLUMNS}
        return cls(pa.table(lists))

    def take(self, text_indices: NDArray[np.integer]) -> Self:
        return type(self)(self.table.take(text_indices))

    @property
    def dishes(self) -> pd.DataFrame:
        counts = self.table["start"].combine_chunks().value_lengths().to_numpy()
        text_index = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        return pd.DataFrame({"text_index": text_index, **{name: self._flat(name) for name in _DISH_COLUMNS}})

    @property
    def in_dish(self) -> NDArray[np.float32]:
        return self._probabilities("in_dish")

    @property
    def token_opinions(self) -> NDArray[np.float32]:
        negative, positive = self._probabilities("negative"), self._probabilities("positive")
        return np.column_stack([negative, (1 - negative - positive).clip(0), positive])

    def _probabilities(self, name: str) -> NDArray[np.float32]:
        return self._flat(name).astype(np.float32) / np.float32(_STEPS)

    def _flat(self, name: str) -> NDArray[Any]:
        return self.table[name].combine_chunks().flatten().to_numpy()

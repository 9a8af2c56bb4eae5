"""What the reader says of dishes, by token. In a sample, every occurrence of a word or phrase is a vote."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engine.food.context import Indices
from engine.food.matching import covered
from engine.reader.dishes import DishReading
from engine.text.tokens import Tokens


@dataclass(frozen=True, eq=False)
class Votes:
    """The reader's name i is at tokens `first[i]:stop[i]`."""

    first: Indices
    stop: Indices
    in_dish: NDArray[np.float32]  # (n_tokens,): the probability that a token is part of a dish's name

    @classmethod
    def of(cls, tokens: Tokens, reading: DishReading) -> Self:
        names = reading.dishes
        in_texts = (tokens.text_index.astype(np.int64) << 32) + tokens.starts
        base = names["text_index"].to_numpy(np.int64) << 32
        first = np.searchsorted(in_texts, base + names["start"].to_numpy(), side="right") - 1
        return cls(first, np.searchsorted(in_texts, base + names["end"].to_numpy()), reading.in_dish)

    @cached_property
    def name(self) -> Indices:
        """(n_tokens,): the name that holds each token, else -1."""
        names = np.full(len(self.in_dish), -1)
        inside = np.flatnonzero(covered(len(names), self.first, self.stop))
        names[inside] = np.searchsorted(self.first, inside, side="right") - 1
        return names

    def strongest(self, first: Indices, stop: Indices) -> NDArray[np.float32]:
        """The highest probability in each span of tokens."""
        return np.maximum.reduceat(np.append(self.in_dish, 0), np.column_stack([first, stop]).ravel())[::2]

"""Texts cut into the short runs of tokens that the network reads."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engine.text.tokens import Tokens

CHUNK_TOKENS = 108  # about 128 word pieces


@dataclass(frozen=True)
class Chunks:
    """Chunk i is tokens `first[i]:stop[i]` of text `text[i]`. A text's chunks are equally long."""

    tokens: Tokens
    text: NDArray[np.int64]
    first: NDArray[np.int64]
    stop: NDArray[np.int64]

    @classmethod
    def of(cls, tokens: Tokens) -> Self:
        lengths = np.diff(tokens.offsets)
        parts = -(-lengths // CHUNK_TOKENS)
        text = np.repeat(np.arange(tokens.n_texts), parts)
        place = np.arange(len(text)) - (np.cumsum(parts) - parts)[text]
        first, stop = (tokens.offsets[text] + lengths[text] * at // parts[text] for at in (place, place + 1))
        return cls(tokens, text, first, stop)

    def strings(self) -> list[str]:
        bounds = zip(self.text, self.tokens.starts[self.first], self.tokens.ends[self.stop - 1], strict=True)
        return [self.tokens.texts[text][start:end] for text, start, end in bounds]

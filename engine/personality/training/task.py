"""What a network is trained on, in a form that is cheap to hand to a worker process."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.personality.transformer.design import BRANCHES, Encoded


class Recipe(NamedTuple):
    branches: tuple[str, ...] = BRANCHES
    loss: Literal["weighted", "focal"] = "weighted"
    distillation: float = 0.3  # weight of the squared distance from the teacher's log-odds for a chunk
    epochs: int = 3
    rate: float = 2e-3
    seed: int = 0


@dataclass(frozen=True)
class Task:
    """Authors, and their chunks in the same order."""

    shards: list[Path]
    tag_shards: list[Path]
    author: NDArray[np.int64]  # (n_chunks,), ascending
    targets: NDArray[np.float32]  # (n_authors, n_traits): 0 or 1; 0.5 for joined reviews; NaN where unknown
    weights: NDArray[np.float32]  # (n_authors, n_traits): class weights
    lessons: NDArray[np.float32]  # (n_chunks, n_traits)
    trains: NDArray[np.bool_]  # (n_authors,)

    def encoded(self) -> Encoded:
        return Encoded(*(joined(self.shards, name) for name in Encoded._fields))


def joined(shards: Sequence[Path], name: str) -> NDArray[Any]:
    parts = []
    for path in shards:
        with np.load(path) as arrays:
            parts.append(arrays[name])
    return np.concatenate(parts)

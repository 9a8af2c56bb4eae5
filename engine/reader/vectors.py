"""The stored vectors of an analysis' sentences: a file for each batch, read from disk as they are needed."""

from collections.abc import Sequence
from copy import copy
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.reader.outputs import VECTOR_SIZE
from engine.reader.reading import VECTOR_SCALE

_FILE = "vectors.npy"


def write_vectors(folder: Path, vectors: NDArray[np.int8]) -> None:
    np.save(folder / _FILE, vectors)


class SentenceVectors:
    """Vector i belongs to `sentence` i of the table `sentences`. `folders` are the reader stage's batches.

    That table lacks the sentences of a review's earlier versions, whose vectors may still be here.
    """

    def __init__(self, folders: Sequence[Path]) -> None:
        self._paths = [folder / _FILE for folder in folders]
        self._firsts = np.cumsum([0, *(len(self._part(number)) for number in range(len(folders)))])
        self._replaced, self._others = np.zeros(0, np.int64), np.zeros((0, VECTOR_SIZE), np.float32)

    def __len__(self) -> int:
        return int(self._firsts[-1])

    def take(self, sentences: ArrayLike) -> NDArray[np.float32]:
        """(n, VECTOR_SIZE): unit vectors."""
        wanted = np.asarray(sentences, np.int64)
        parts = np.searchsorted(self._firsts, wanted, side="right") - 1
        vectors = np.empty((len(wanted), VECTOR_SIZE), np.float32)
        for number in np.unique(parts):
            vectors[parts == number] = self._part(number)[wanted[parts == number] - self._firsts[number]]
        vectors /= np.float32(VECTOR_SCALE)
        replaced = np.isin(wanted, self._replaced)
        vectors[replaced] = self._others[np.searchsorted(self._replaced, wanted[replaced])]
        return vectors

    def similarities(self, query: NDArray[np.float32]) -> NDArray[np.float32]:
        """(n_sentences,): each sentence's cosine with a unit vector."""
        scaled = (query / VECTOR_SCALE).astype(np.float32)
        # Unlike `@`, einsum does not first copy each batch as floats.
        parts = [np.einsum("ij,j", self._part(number), scaled) for number in range(len(self._paths))]
        found: NDArray[np.float32] = np.concatenate(parts)
        found[self._replaced] = self._others @ query
        return found

    def with_others(self, sentences: ArrayLike, vectors: NDArray[np.float32]) -> Self:
        """A view in which these sentences, in ascending order, have those unit vectors."""
        changed = copy(self)
        changed._replaced, changed._others = np.asarray(sentences, np.int64), vectors
        return changed

    def _part(self, number: int) -> NDArray[np.int8]:
        """Mapped anew each time: a large analysis has more batches than a process may hold files open."""
        return np.load(self._paths[number], mmap_mode="r")

"""The stored vectors of an analysis' sentences: a file for each batch, read from disk as they are needed."""

from collections.abc import Sequence
from pathlib import Path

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

    def __len__(self) -> int:
        return int(self._firsts[-1])

    def take(self, sentences: ArrayLike) -> NDArray[np.float32]:
        """(n, VECTOR_SIZE): unit vectors."""
        wanted = np.asarray(sentences, np.int64)
        parts = np.searchsorted(self._firsts, wanted, side="right") - 1
        vectors = np.empty((len(wanted), VECTOR_SIZE), np.float32)
        for number in np.unique(parts):
            vectors[parts == number] = self._part(number)[wanted[parts == number] - self._firsts[number]]
        return vectors / np.float32(VECTOR_SCALE)

    def similarities(self, query: NDArray[np.float32]) -> NDArray[np.float32]:
        """(n_sentences,): each sentence's cosine with a unit vector."""
        return np.concatenate([self._part(number) @ (query / VECTOR_SCALE) for number in range(len(self._paths))])

    def _part(self, number: int) -> NDArray[np.int8]:
        """Mapped anew each time: a large analysis has more batches than a process may hold files open."""
        return np.load(self._paths[number], mmap_mode="r")

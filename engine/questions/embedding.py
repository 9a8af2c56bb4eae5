"""The reader's vectors for what is not a review: a question, a word, a sentence with names blanked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from engine.reader.model import shipped_reader
from engine.reader.networks import empty_outputs
from engine.reader.outputs import DISH_FIRST, VECTOR_SIZE
from engine.text.tokens import tokenize


class Embedded(NamedTuple):
    vectors: NDArray[np.float32]  # (n_texts, VECTOR_SIZE): unit vectors, or zeros for an empty text
    points: NDArray[np.float32]  # (n_texts, n_points): the probability that the text makes each
    name: NDArray[np.float32]  # (n_texts,): the mean probability that a piece of it is part of a dish's name
    pieces: NDArray[np.int64]  # (n_texts,): how many it has


def embed(texts: Sequence[str], *, quickly: bool = False) -> Embedded:
    """By the teacher or, `quickly`, by the student."""
    reader, tokens = shipped_reader(), tokenize(texts)
    pieces = reader.vocabulary.cut(tokens)
    outputs, firsts = empty_outputs(pieces), pieces.bounds[:-1]
    (reader.student if quickly else reader.teacher).read(pieces, np.arange(len(firsts)), outputs)
    text = tokens.text_index[pieces.token[firsts]]
    vectors, points = (np.zeros((len(texts), width), np.float32) for width in (VECTOR_SIZE, outputs.points.shape[1]))
    np.add.at(vectors, text, outputs.vectors)
    np.maximum.at(points, text, expit(outputs.points))
    of_piece = tokens.text_index[pieces.token]
    counts = np.bincount(of_piece, minlength=len(texts))
    dish = np.bincount(of_piece, outputs.tags[:, DISH_FIRST : DISH_FIRST + 2].sum(axis=1), len(texts))
    return Embedded(unit(vectors), points, (dish / counts.clip(1)).astype(np.float32), counts)


def spelling_vectors(words: Sequence[str]) -> NDArray[np.float32]:
    """(n_words, 384): the sum of each word's pieces. Words of one piece lie near their translations."""
    vocabulary, tokens = shipped_reader().vocabulary, tokenize(words)
    pieces = vocabulary.cut(tokens)
    each = vocabulary.vectors(pieces.ids)
    sums = np.zeros((len(words), each.shape[1]), np.float32)
    np.add.at(sums, tokens.text_index[pieces.token], each)
    return sums


def unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-9))

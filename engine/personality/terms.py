"""What is counted in a text: words, pairs of words, pieces of words, and styles."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse
from numpy.typing import NDArray

from engine.resources import read_toml
from engine.text import characters
from engine.text.counts import count_matrix
from engine.text.phrases import PhraseMatcher
from engine.text.tokens import SENTENCE, Tokens

WORD, PAIR, PIECE, STYLE = KINDS = ("word", "pair", "piece", "style")

_STYLE = read_toml(Path(__file__).with_name("style.toml"))
_MARKS = [(mark, marker) for marker, marks in enumerate(_STYLE["markers"].values()) for mark in marks]
_PIECE_LENGTHS = (3, 4)
_LONGEST_WORD = 24


@dataclass(frozen=True)
class Block:
    """One kind of term. Texts are made of units (words, or pairs), and unit `unit[i]` holds the term `term[i]`."""

    counts: scipy.sparse.csr_matrix  # (n_texts, n_units)
    unit: NDArray[np.integer]
    term: pa.Array

    def membership(self, terms: pa.Array) -> scipy.sparse.csr_matrix:
        """(n_units, n_terms): how often each unit holds each of `terms`."""
        found = pc.index_in(self.term, terms).fill_null(-1).to_numpy()
        return count_matrix(self.unit, found, n_texts=self.counts.shape[1], n_terms=len(terms)).astype(np.float32)

    def count(self, terms: pa.Array) -> scipy.sparse.csr_matrix:
        """(n_texts, n_terms)"""
        return self.counts.astype(np.float32) @ self.membership(terms)


@dataclass(frozen=True)
class TermCounts:
    blocks: dict[str, Block]
    words: NDArray[np.int64]  # (n_texts,)


def count_terms(tokens: Tokens, *, muted: Collection[str] = ()) -> TermCounts:
    """Count every kind of term. A muted word adds to its text's length and to nothing else."""
    heard = ~tokens.isin(muted)
    ids, standing = _with_markers(tokens)
    ids, text = np.where(heard, ids, -1)[standing], tokens.text_index[standing]
    cases = _letter_cases(tokens)
    units = pa.array([*tokens.vocabulary, *_STYLE["markers"], *cases], pa.string())
    case_texts = [tokens.text_index[found & heard] for found in cases.values()]
    case_ids = np.repeat(np.arange(len(units) - len(cases), len(units)), [len(texts) for texts in case_texts])
    counts = count_matrix(
        np.concatenate([text, *case_texts]), np.append(ids, case_ids), n_texts=tokens.n_texts, n_terms=len(units)
    )
    blocks = {
        WORD: Block(counts, np.arange(len(units)), units),
        PAIR: _pairs(ids, text, units, tokens.n_texts),
        PIECE: Block(counts, *_pieces(units)),
        STYLE: Block(counts, *_styles(units)),
    }
    return TermCounts(blocks, count_words(tokens))


def count_words(tokens: Tokens) -> NDArray[np.int64]:
    """(n_texts,): words in the Latin alphabet, and numbers."""
    is_latin = _matches(pa.array(tokens.vocabulary, pa.string()), r"^[\p{Latin}\d]")
    return np.bincount(tokens.text_index[is_latin[tokens.ids]], minlength=tokens.n_texts)


@cache
def _mark_matcher() -> PhraseMatcher:
    return PhraseMatcher([mark for mark, _ in _MARKS])


def _with_markers(tokens: Tokens) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Token ids with a marker's id, past the vocabulary, on each emoticon or run of marks; and which tokens remain."""
    first, stop, mark = _mark_matcher().find(tokens)
    widths, markers = np.array([(len(written), marker) for written, marker in _MARKS]).T
    unspaced = tokens.ends[stop - 1] - tokens.starts[first] == widths[mark]
    first, stop, mark = first[unspaced], stop[unspaced], mark[unspaced]
    ids = tokens.ids.astype(np.int64)
    ids[first] = len(tokens.vocabulary) + markers[mark]
    standing = np.ones(len(tokens), bool)
    for step in range(1, widths.max()):
        standing[first[first + step < stop] + step] = False
    return ids, standing


def _letter_cases(tokens: Tokens) -> dict[str, NDArray[np.bool_]]:
    """The tokens that are in capitals, capitalised within a sentence, or lacking a capital that they should have."""
    text_starts = np.cumsum([0, *map(len, tokens.texts)])
    longer = np.flatnonzero(tokens.capitalised & (tokens.ends - tokens.starts > 1))
    last_letters = characters.code_points("".join(tokens.texts))[
        text_starts[tokens.text_index[longer]] + tokens.ends[longer] - 1
    ]
    capitals = np.zeros(len(tokens), bool)
    capitals[longer] = characters.kinds_of(last_letters) == characters.UPPER
    needs_capital = (tokens.breaks == SENTENCE) | tokens.isin(["i", "i'm", "i've", "i'd", "i'll"])
    return {
        "<capitals>": capitals,
        "<name>": tokens.capitalised & ~capitals & ~needs_capital,
        "<no-capital>": needs_capital & tokens.is_word & ~tokens.capitalised,
    }


def _pairs(ids: NDArray[np.int64], text: NDArray[np.int32], units: pa.Array, n_texts: int) -> Block:
    first = np.flatnonzero((text[:-1] == text[1:]) & (ids[:-1] >= 0) & (ids[1:] >= 0))
    pair, codes = pd.factorize(ids[first] * len(units) + ids[first + 1])
    names = pc.binary_join_element_wise(units.take(codes // len(units)), units.take(codes % len(units)), " ")
    return Block(count_matrix(text[first], pair, n_texts=n_texts, n_terms=len(codes)), np.arange(len(codes)), names)


def _pieces(units: pa.Array) -> tuple[NDArray[np.int64], pa.Array]:
    """Runs of characters within a word, with a space for each of its ends: " th", "the", "he ", " the", "the "."""
    words = np.flatnonzero(_matches(units, r"^\p{Latin}"))
    padded = pc.binary_join_element_wise("", units.take(words), "", " ")
    lengths = pc.utf8_length(padded).to_numpy()
    owners, pieces = [], []
    for size in _PIECE_LENGTHS:
        for start in range(_LONGEST_WORD):
            long_enough = lengths >= start + size
            owners.append(words[long_enough])
            pieces.append(pc.utf8_slice_codeunits(padded.filter(long_enough), start, start + size))
    return np.concatenate(owners), pa.concat_arrays(pieces)


def _styles(units: pa.Array) -> tuple[NDArray[np.int64], pa.Array]:
    having: dict[str, Any] = {name: _matches(units, pattern) for name, pattern in _STYLE["patterns"].items()}
    having |= {name: pc.is_in(units, pa.array(members.split())) for name, members in _STYLE["groups"].items()}
    style, unit = np.nonzero([np.asarray(found) for found in having.values()])
    return unit, pa.array(list(having)).take(style)


def _matches(units: pa.Array, pattern: str) -> NDArray[np.bool_]:
    return np.asarray(pc.match_substring_regex(units, pattern))

"""Word pieces: the parts of words, shared by many languages, that the networks read."""

import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from engine.text.tokens import SENTENCE, Tokens

PIECES_FILE, VECTORS_FILE = "pieces.model", "piece_vectors.npy"
MAX_PIECES = 96  # a longer sentence is read in equal parts
WORD_START = "▁"
LEVELS = 16  # a piece's vector is stored with four bits a number
_UNSPACED_SCRIPT = re.compile("[\u3040-\u30ff\u3400-\u9fff]")  # kana and Chinese characters
_STRETCHED = re.compile(r"([^\W\d])\1{2,}")
_FAR_COMMONER = 3
_KNOWN_EMOJI = dict.fromkeys("🤢🤮💩🤬🖕🖓🗑🥴", "👎") | dict.fromkeys("🫶🤍🫰🥳", "❤")  # for common ones without a piece


@dataclass(frozen=True, eq=False)
class Pieces:
    """The pieces of some texts, text after text. Arrays have shape (n_pieces,) unless stated."""

    ids: NDArray[np.int32]
    token: NDArray[np.int64]  # the token that the piece is part of
    starts: NDArray[np.int32]  # characters, within the piece's own text
    ends: NDArray[np.int32]
    capitalised: NDArray[np.bool_]
    continues: NDArray[np.bool_]  # in the middle of a run of letters, where no name can start or end
    bounds: NDArray[np.int64]  # (n_sentences + 1,): sentence i holds pieces bounds[i]:bounds[i + 1]


class Vocabulary:
    """Cuts words into pieces, and holds the vector of each piece, which teacher and student share."""

    def __init__(self, folder: Path) -> None:
        self._cutter = SentencePieceProcessor(model_file=str(folder / PIECES_FILE))
        self._vectors = np.load(folder / VECTORS_FILE, mmap_mode="r")

    def __len__(self) -> int:
        return len(self._vectors)

    def vectors(self, ids: NDArray[np.integer]) -> NDArray[np.float32]:
        """(*ids.shape, 384)."""
        stored = self._vectors[ids]
        codes = np.concatenate([stored["codes"] // LEVELS, stored["codes"] & (LEVELS - 1)], axis=-1).astype(np.float32)
        return (codes - np.float32((LEVELS - 1) / 2)) * stored["step"][..., None]

    def cut(self, tokens: Tokens) -> Pieces:
        by_word = self._cut_words(tokens.vocabulary)
        ids = np.array([piece for word in by_word for piece in word], np.int32)
        counts = np.array([len(word) for word in by_word], np.int64)
        first = np.cumsum(counts) - counts

        written = [piece.removeprefix(WORD_START) for piece in self._written(ids)]
        widths = np.array([len(piece) for piece in written], np.int32)
        before = np.cumsum(widths) - widths
        before -= np.repeat(before[first], counts)
        cased = np.array([piece.lower() != piece.upper() for piece in written], bool)
        continues = cased & np.roll(cased, 1) & (before > 0)

        per_token = counts[tokens.ids]
        token = np.repeat(np.arange(len(tokens)), per_token)
        token_first = np.cumsum(per_token) - per_token
        at = np.arange(len(token)) + (first[tokens.ids] - token_first)[token]
        # Normalising may change a word's length, so the pieces are kept within their token and the last ends with it.
        starts = np.minimum(tokens.starts[token] + before[at], tokens.ends[token] - 1).astype(np.int32)
        ends = np.minimum(starts + widths[at], tokens.ends[token])
        ends[token_first + per_token - 1] = tokens.ends
        bounds = _bounded(np.append(token_first[tokens.breaks == SENTENCE], len(token)))
        return Pieces(ids[at], token, starts, ends, tokens.capitalised[token], continues[at], bounds)

    def _cut_words(self, words: list[str]) -> list[list[int]]:
        """Each word in the spelling that takes the fewest pieces, the first on a tie, however it was written."""
        spellings = [_spellings(self._unstretched(word) if _STRETCHED.search(word) else word) for word in words]
        cut = iter(self._cutter.encode([spelling for word in spellings for spelling in word], num_threads=1))
        return [min(islice(cut, len(word)), key=len) or [self._cutter.unk_id()] for word in spellings]

    def _unstretched(self, word: str) -> str:
        """Two letters for each run ("good"), unless one makes a far commoner word ("bad"). Ids go by frequency."""
        double, single = _STRETCHED.sub(r"\1\1", word), _STRETCHED.sub(r"\1", word)
        doubled, singled = (self._cutter.encode(WORD_START + option) for option in (double, single))
        return single if (len(singled), _FAR_COMMONER * sum(singled)) < (len(doubled), sum(doubled)) else double

    def _written(self, ids: NDArray[np.int32]) -> list[str]:
        unknown = self._cutter.unk_id()
        return ["?" if piece == unknown else self._cutter.IdToPiece(piece) for piece in ids.tolist()]


def _spellings(word: str) -> list[str]:
    """Lower-case and capitalised ("Bedienung"), for a word of a script that uses spaces."""
    if not word[0].isalnum() or _UNSPACED_SCRIPT.match(word):
        return [_KNOWN_EMOJI.get(word, word)]
    return [WORD_START + word, WORD_START + word.capitalize()]


def _bounded(bounds: NDArray[np.int64]) -> NDArray[np.int64]:
    lengths = np.diff(bounds)
    cuts = [
        np.linspace(bounds[long], bounds[long + 1], -(-lengths[long] // MAX_PIECES), endpoint=False, dtype=np.int64)
        for long in np.flatnonzero(lengths > MAX_PIECES)
    ]
    return np.unique(np.concatenate([bounds, *cuts]))

"""The tokens of many texts, as flat arrays. Every text model reads these."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike, NDArray

from engine.resources import read_toml
from engine.text import characters
from engine.text.boundaries import token_bounds

CLAUSE, SENTENCE = 1, 2

_BREAKS = read_toml(Path(__file__).with_name("breaks.toml"))
_STORED_ARRAYS = ("starts", "ends", "breaks", "capitalised")


@dataclass(frozen=True, eq=False)
class Tokens:
    """Tokens of `texts`, text after text. Arrays have shape (n_tokens,) unless stated."""

    texts: list[str]
    vocabulary: list[str]  # distinct lower-case tokens
    ids: NDArray[np.int32]  # positions in `vocabulary`
    starts: NDArray[np.int32]  # characters, within the token's own text
    ends: NDArray[np.int32]
    breaks: NDArray[np.uint8]  # CLAUSE or SENTENCE where one starts with this token, else 0
    capitalised: NDArray[np.bool_]
    offsets: NDArray[np.int64]  # (n_texts + 1,): text i holds tokens offsets[i]:offsets[i + 1]

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def n_texts(self) -> int:
        return len(self.texts)

    @cached_property
    def text_index(self) -> NDArray[np.int32]:
        return np.repeat(np.arange(self.n_texts, dtype=np.int32), np.diff(self.offsets))

    @cached_property
    def clause_index(self) -> NDArray[np.int32]:
        """Each token's clause, numbered through all the texts."""
        return np.cumsum(self.breaks >= CLAUSE, dtype=np.int32) - 1

    @cached_property
    def sentence_index(self) -> NDArray[np.int32]:
        return np.cumsum(self.breaks == SENTENCE, dtype=np.int32) - 1

    @cached_property
    def is_word(self) -> NDArray[np.bool_]:
        """False for punctuation and emoji."""
        return np.array([word[0].isalnum() for word in self.vocabulary], bool)[self.ids]

    def lookup(self, values: Mapping[str, Any], default: Any = 0, dtype: DTypeLike | None = None) -> NDArray[Any]:
        """Each token's entry in `values`."""
        return np.array([*map(values.get, self.vocabulary, repeat(default)), default], dtype).take(self.ids)

    def isin(self, words: Collection[str], at: NDArray[np.integer] | slice = slice(None)) -> NDArray[np.bool_]:
        """For every token, or for those `at` some positions."""
        listed = np.zeros(len(self.vocabulary) + 1, bool)
        listed[list(map(self._positions.get, words, repeat(-1)))] = True
        return listed.take(self.ids[at])

    @cached_property
    def _positions(self) -> dict[str, int]:
        return dict(zip(self.vocabulary, range(len(self.vocabulary)), strict=True))

    def words(self, first: int, stop: int) -> list[str]:
        return [self.vocabulary[i] for i in self.ids[first:stop].tolist()]

    def take(self, text_indices: Sequence[int] | NDArray[np.integer]) -> "Tokens":
        """The tokens of some of the texts."""
        chosen = np.asarray(text_indices, np.int64)
        sizes = np.diff(self.offsets)[chosen]
        offsets = np.append(0, np.cumsum(sizes))
        taken = np.arange(offsets[-1]) + np.repeat(self.offsets[chosen] - offsets[:-1], sizes)
        ids, used = _renumbered(self.ids.take(taken), len(self.vocabulary))
        return Tokens(
            texts=[self.texts[index] for index in chosen.tolist()],
            vocabulary=[self.vocabulary[index] for index in used.tolist()],
            ids=ids,
            offsets=offsets,
            **{name: getattr(self, name).take(taken) for name in _STORED_ARRAYS},
        )

    def to_arrow(self) -> pa.Table:
        """A row per text."""
        flat = {name: getattr(self, name) for name in _STORED_ARRAYS}
        flat["words"] = pa.array(self.vocabulary, pa.large_string()).take(self.ids)
        lists = {name: pa.LargeListArray.from_arrays(self.offsets, values) for name, values in flat.items()}
        return pa.table({"text": pa.array(self.texts, pa.large_string()), **lists})

    @classmethod
    def from_arrow(cls, table: pa.Table) -> Self:
        """The words may be dictionary-encoded already."""
        words = table["words"].combine_chunks()
        encoded = words.flatten().dictionary_encode()
        ids, used = _renumbered(encoded.indices.to_numpy(), len(encoded.dictionary))
        return cls(
            texts=table["text"].to_pylist(),
            vocabulary=encoded.dictionary.take(used).to_pylist(),
            ids=ids,
            offsets=np.append(0, np.cumsum(words.value_lengths().to_numpy(), dtype=np.int64)),
            **{name: table[name].combine_chunks().flatten().to_numpy(zero_copy_only=False) for name in _STORED_ARRAYS},
        )


def _renumbered(ids: NDArray[np.int32], n_words: int) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """The ids numbered from 0 in the order of first use, and what each new number was."""
    first_use = np.full(n_words, len(ids))
    np.minimum.at(first_use, ids, np.arange(len(ids)))
    used = np.argsort(first_use)[: np.count_nonzero(first_use < len(ids))]
    numbers = np.zeros(n_words, np.int32)
    numbers[used] = np.arange(len(used))
    return numbers.take(ids), used


def tokenize(texts: Iterable[str | None]) -> Tokens:
    """Split texts into words, numbers and single marks. Anything that is not a string counts as an empty text."""
    strings = [text if isinstance(text, str) else "" for text in texts]
    text_starts = np.cumsum([0, *(len(text) + 1 for text in strings)])
    codes = characters.code_points("\n".join([*strings, ""]))
    kinds = characters.kinds_of(codes)
    starts, ends = token_bounds(codes, kinds)
    offsets = np.searchsorted(starts, text_starts)
    shift = np.repeat(text_starts[:-1], np.diff(offsets))
    words = _words(codes, starts, ends)
    tokens = Tokens(
        texts=strings,
        vocabulary=words.dictionary.to_pylist(),
        ids=words.indices.to_numpy(),
        starts=(starts - shift).astype(np.int32),
        ends=(ends - shift).astype(np.int32),
        breaks=np.zeros(len(starts), np.uint8),
        capitalised=kinds[starts] == characters.UPPER,
        offsets=offsets,
    )
    if len(tokens):
        _mark_breaks(tokens, codes, kinds, starts, ends)
    return tokens


def _words(codes: NDArray[np.uint32], starts: NDArray[np.int64], ends: NDArray[np.int64]) -> pa.DictionaryArray:
    """The lower-case tokens, cut from the UTF-8 bytes without making a Python string for each."""
    widths = np.uint8(1) + (codes > 0x7F) + (codes > 0x7FF) + (codes > 0xFFFF)
    byte_at = np.append(0, np.cumsum(widths, dtype=np.int64))
    cuts = byte_at[np.append(np.column_stack([starts, ends]), len(codes))]  # token, gap, token, gap, ...
    utf8 = codes.tobytes().decode("utf-32-le").encode()
    pieces = pa.LargeStringArray.from_buffers(len(cuts) - 1, pa.py_buffer(cuts), pa.py_buffer(utf8))
    written = pieces.take(np.arange(0, len(pieces), 2)).dictionary_encode()
    lower = pc.replace_substring_regex(pc.utf8_lower(written.dictionary), "[’´`]", "'")
    return lower.dictionary_encode().take(written.indices)


def _mark_breaks(
    tokens: Tokens,
    codes: NDArray[np.uint32],
    kinds: NDArray[np.uint8],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
) -> None:
    """Fill `tokens.breaks`. Punctuation stays with the clause that it ends."""
    ending = dict.fromkeys(_BREAKS["ends_clause"], CLAUSE) | dict.fromkeys(_BREAKS["ends_sentence"], SENTENCE)
    after = tokens.lookup(ending, 0, np.uint8)
    spaced = np.append(starts[1:] > ends[:-1], True)
    han = kinds[starts] == characters.HAN
    after[1:][tokens.isin(_BREAKS["abbreviations"])[:-1] & (codes[starts[1:]] == ord("."))] = 0
    after[tokens.isin(["-"]) & spaced] = CLAUSE
    after[:-1][han[:-1] & han[1:] & spaced[:-1]] = CLAUSE  # Chinese is often punctuated with spaces alone

    word_at = np.flatnonzero(tokens.is_word)
    if len(word_at):
        tokens.breaks[word_at[1:]] = np.maximum.reduceat(after, word_at)[:-1]
    tokens.breaks[tokens.isin(_BREAKS["starts_clause"]) & (tokens.breaks == 0)] = CLAUSE
    line_starts = np.searchsorted(starts, np.flatnonzero(codes == ord("\n")))  # texts are joined by one too
    tokens.breaks[np.append(0, line_starts[line_starts < len(starts)])] = SENTENCE
    # The first word after opening marks, as in `"Great`, continues the sentence that they began.
    line = np.searchsorted(line_starts, word_at, side="right")
    first_of_line = word_at[np.diff(line, prepend=-1) > 0]
    tokens.breaks[np.setdiff1d(first_of_line, np.append(0, line_starts))] = 0

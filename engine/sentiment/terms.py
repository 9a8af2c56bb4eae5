"""Finding listed words and phrases, in Chinese even where the segmenter glued them to others (不好吃, 太咸)."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.sentiment.word_lists import grammar_words
from engine.text.cleaning import is_chinese
from engine.text.phrases import PhraseMatcher
from engine.text.tokens import Tokens, tokenize


class Terms(NamedTuple):
    """Term i is phrase `phrase[i]`, in tokens `first[i]:stop[i]`, at characters `start[i]:end[i]` of its text."""

    phrase: NDArray[np.int64]
    first: NDArray[np.int64]
    stop: NDArray[np.int64]
    start: NDArray[np.int32]
    end: NDArray[np.int32]


class TermFinder:
    """Matches English word by word and Chinese character by character; the longest phrase wins."""

    def __init__(self, phrases: Sequence[str]) -> None:
        split, _ = _split_chinese(tokenize(phrases))
        words = np.array(split.vocabulary, object)[split.ids].tolist()
        self._matcher = PhraseMatcher([words[a:b] for a, b in pairwise(split.offsets)])

    def find(self, tokens: Tokens) -> Terms:
        """The terms in reading order. A lone Chinese character counts only if all of its word is accounted for."""
        pieces, token_of = _split_chinese(tokens)
        first, stop, phrase = self._matcher.find(pieces)
        if pieces is not tokens:
            unexplained = ~(covered(first, stop, len(pieces)) | pieces.isin(grammar_words("filler")))
            opaque = np.bincount(token_of[unexplained], minlength=len(tokens)) > 0
            keep = (stop - first > 1) | ~opaque[token_of[first]]
            first, stop, phrase = first[keep], stop[keep], phrase[keep]
        return Terms(phrase, token_of[first], token_of[stop - 1] + 1, pieces.starts[first], pieces.ends[stop - 1])


def covered(first: NDArray[np.integer], stop: NDArray[np.integer], length: int) -> NDArray[np.bool_]:
    """(length,): which positions lie in some range `first[i]:stop[i]`."""
    change = np.bincount(first, minlength=length + 1) - np.bincount(stop, minlength=length + 1)
    return np.cumsum(change[:length]) > 0


def _split_chinese(tokens: Tokens) -> tuple[Tokens, NDArray[np.int64]]:
    """The same texts with a token for each Chinese character, and the token that each of these pieces came from."""
    chinese = np.array([not word.isascii() and is_chinese(word) for word in tokens.vocabulary], bool)
    if not chinese.any():
        return tokens, np.arange(len(tokens))
    spelled = [list(word) if split else [word] for word, split in zip(tokens.vocabulary, chinese, strict=True)]
    numbers: dict[str, int] = {}
    piece_ids = np.array([numbers.setdefault(piece, len(numbers)) for word in spelled for piece in word], np.int32)
    word_lengths = np.array([len(word) for word in spelled])
    lengths = word_lengths[tokens.ids]
    first_piece = np.append(0, np.cumsum(lengths))
    token_of = np.repeat(np.arange(len(tokens)), lengths)
    place = (np.arange(len(token_of)) - first_piece[token_of]).astype(np.int32)
    word, starts = tokens.ids[token_of], tokens.starts[token_of] + place
    pieces = Tokens(
        texts=tokens.texts,
        vocabulary=list(numbers),
        ids=piece_ids[(np.cumsum(word_lengths) - word_lengths)[word] + place],
        starts=starts,
        ends=np.where(chinese[word], starts + 1, tokens.ends[token_of]),
        breaks=tokens.breaks[token_of] * (place == 0),
        capitalised=tokens.capitalised[token_of],
        offsets=first_piece[tokens.offsets],
    )
    return pieces, token_of

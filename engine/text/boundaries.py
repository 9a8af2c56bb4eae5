"""Where tokens start and end."""

import re

import numpy as np
from numpy.typing import NDArray

from engine.text.characters import DIGIT, HAN, LOWER, MARK, SPACE, UPPER, code_points

_APOSTROPHES = code_points("'’´`")
_NUMBER_MARKS = code_points(".,:")
_HAN_RUN = re.compile(f"{chr(HAN)}+".encode())


def token_bounds(codes: NDArray[np.uint32], kinds: NDArray[np.uint8]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """First and past-the-last character of each token, given `codes` that end in white space.

    A token is a run of letters and digits ("didn't", "4.5"), a Chinese word, or any other single character.
    """
    letter = (kinds == LOWER) | (kinds == UPPER)
    digit = kinds == DIGIT
    in_word = letter | digit
    marks = np.flatnonzero(kinds == MARK)
    in_word[marks] = (np.isin(codes[marks], _APOSTROPHES) & letter[marks - 1] & letter[marks + 1]) | (
        np.isin(codes[marks], _NUMBER_MARKS) & digit[marks - 1] & digit[marks + 1]
    )

    continues = in_word & np.roll(in_word, 1)
    continues[_run_together(kinds)] = False
    continues[_inside_chinese_words(codes, kinds)] = True
    visible = kinds != SPACE
    return np.flatnonzero(visible & ~continues), np.flatnonzero(visible & ~np.roll(continues, -1)) + 1


def chinese_words(text: str) -> list[str]:
    import rjieba  # its dictionary takes a tenth of a second and 50 MB, in every process

    return list(rjieba.cut(text))


def _run_together(kinds: NDArray[np.uint8]) -> NDArray[np.int64]:
    """The capital in "renewalThis", but not in "McDonald" or "iPhone"."""
    capitals = np.flatnonzero(kinds == UPPER)
    around = kinds.take(capitals[:, None] + np.array([-3, -2, -1, 1]), mode="wrap")
    return capitals[(around == LOWER).all(axis=1)]


def _inside_chinese_words(codes: NDArray[np.uint32], kinds: NDArray[np.uint8]) -> NDArray[np.int64]:
    """Chinese characters that are not the first of their word."""
    han = np.flatnonzero(kinds == HAN)
    if not len(han):
        return han
    text = codes.tobytes().decode("utf-32-le")
    runs = (text[slice(*run.span())] for run in _HAN_RUN.finditer(kinds.tobytes()))
    lengths = [len(word) for run in runs for word in chinese_words(run)]
    return np.delete(han, np.cumsum(lengths) - lengths)

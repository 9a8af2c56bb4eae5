"""What each Unicode character is to the tokeniser."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

SPACE, MARK, LOWER, UPPER, DIGIT, HAN = range(6)

_KIND_OF_CATEGORY = {
    "Lu": UPPER,
    "Lt": UPPER,
    "Ll": LOWER,
    "Lm": LOWER,
    "Lo": LOWER,
    "Mn": LOWER,
    "Mc": LOWER,
    "Nd": DIGIT,
}
_HAN_BLOCKS = ((0x3400, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x323AF))
_EMOJI_MODIFIERS = ((0xFE00, 0xFE0F), (0x1F3FB, 0x1F3FF), (0x20E3, 0x20E3))


def _kind(code: int) -> int:
    category = unicodedata.category(chr(code))
    if any(low <= code <= high for low, high in _HAN_BLOCKS):
        return HAN
    # Unassigned code points count as marks: they are mostly emoji newer than this Python.
    if (category[0] in "ZC" and category != "Cn") or any(low <= code <= high for low, high in _EMOJI_MODIFIERS):
        return SPACE
    return _KIND_OF_CATEGORY.get(category, MARK)


_ASCII_KINDS = np.array([_kind(code) for code in range(128)], np.uint8)


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def kinds_of(codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """SPACE, MARK, LOWER, UPPER, DIGIT or HAN for each code point."""
    kinds = _ASCII_KINDS.take(codes, mode="clip")
    beyond = np.flatnonzero(codes > 127)
    distinct, inverse = np.unique(codes[beyond], return_inverse=True)
    kinds[beyond] = np.array([_kind(code) for code in distinct.tolist()], np.uint8)[inverse]
    return kinds

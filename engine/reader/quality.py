"""Which languages the reader is weak in."""

from collections.abc import Iterable

from engine.reader.calibration import Calibration

WEAK_BELOW = 0.65  # F1 of complaints


def weak_languages(codes: Iterable[str]) -> list[str]:
    """Those in which the reader scores low, or has learned from no real review, so that it misses more."""
    measured = Calibration.load().complaint_f1
    return [code for code in codes if measured.get(code, 0) < WEAK_BELOW]

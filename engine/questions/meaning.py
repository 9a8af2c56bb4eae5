"""Which sentences mean what a question asks. The numbers were chosen on benchmarks/questions.toml.

No cut-off on the cosine suits both a rare and a common subject, and a model fitted to the signals counted every rude
waiter as a rude manager. So a sentence counts by one of three rules.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.columns import ROW
from engine.questions.index import SearchIndex
from engine.questions.signals import Signals, signals
from engine.questions.terms import SYNONYM, UNDERSTOOD

CUT_OFF = 0.5  # the score of an answer is this or more
_NEAR_MISSES = 2000  # sentences
_CLOSEST = 4  # about the greatest closeness


def best_sentences(index: SearchIndex, question: str) -> pd.DataFrame:
    """`row`, `sentence` and `score`, from 0 to 1, of each review that answers or comes close. None for gibberish."""
    found = signals(index, question)
    if found is None or not found.known:
        return pd.DataFrame({ROW: np.zeros(0, np.int32), "sentence": np.zeros(0, np.int32), "score": np.zeros(0)})
    live = index.rows >= 0
    counted, closeness = _counts(found) & live, np.where(live, found.closeness, 0)
    others = np.where(counted, 0, closeness)
    bar = np.partition(others, -_NEAR_MISSES)[-_NEAR_MISSES] if len(others) > _NEAR_MISSES else 0
    chosen = np.flatnonzero(counted | (others > bar))
    score = CUT_OFF * (counted[chosen] + (closeness[chosen] / _CLOSEST).clip(0.001, 0.999))
    best = pd.DataFrame({ROW: index.rows[chosen], "sentence": chosen, "score": score})
    return best.sort_values("score", ascending=False, kind="stable").drop_duplicates(ROW)


def _counts(found: Signals) -> NDArray[np.bool_]:
    counted, feedback = np.zeros(len(found.cosine), bool), np.minimum(found.feedback, 1) / 2
    if found.known >= UNDERSTOOD:
        # It has each telling word or a synonym. "Cold food" makes a point, which a cold evening does not.
        counted |= (found.weakest >= np.float32(SYNONYM)) & ((found.no_point < 0.9) | (found.covered >= 0.9))
        # It is close in every way, and has something for each telling word.
        words = 1.5 * found.likeness + 0.5 * found.covered + 0.3 * found.weakest
        close = found.cosine + words + feedback + 0.4 * found.points >= 1.7
        counted |= close & ((found.needed >= 0.1) | (found.cosine >= 0.85)) & ~found.other_name
    if found.foreign and found.blank < 0.6:
        # Word for word, another language is often mistaken, so the question as a whole decides.
        counted |= (found.cosine + found.likeness + feedback + 0.8 * found.points >= 1.7) & ~found.other_name
    return counted

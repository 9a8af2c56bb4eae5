"""Personality of any texts."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from engine.errors import UserError
from engine.personality.calibration import probability
from engine.personality.model import CompactModel
from engine.personality.terms import count_terms
from engine.personality.traits import TRAITS
from engine.text.tokens import tokenize

MODELS = ("compact",)

_BATCH_CHARACTERS = 4_000_000


def score_personality(
    texts: Iterable[str | None],
    model: str = "compact",
    *,
    folder: str | Path | None = None,
    min_words: int | None = None,
) -> pd.DataFrame:
    """A row per text and a column per trait: the probability of the trait's high side, were both sides equally common.

    Give each author's writing as one text. A text that is not in English, or has fewer than `min_words` words (by
    default the model's measured minimum), gets NaN. `folder` holds a model from `aftertaste train personality`.
    """
    if model not in MODELS:
        raise UserError(f"There is no personality model “{model}”. The models are: {', '.join(MODELS)}.")
    if isinstance(texts, str):
        raise UserError("Give a list of texts, one for each author, not a single text.")
    scorer = _shipped() if folder is None else CompactModel.load(Path(folder))
    strings = pd.Series([text if isinstance(text, str) else "" for text in texts], dtype=object)
    scores = np.full((len(strings), len(TRAITS)), np.nan)
    for _, batch in strings.groupby(np.cumsum([len(text) for text in strings]) // _BATCH_CHARACTERS):
        counts = count_terms(tokenize(batch))
        scorable = counts.words >= max(scorer.min_words if min_words is None else min_words, 1)
        scores[batch.index[scorable]] = probability(scorer.log_odds(counts))[scorable]
    return pd.DataFrame(scores, columns=list(TRAITS))


@cache
def _shipped() -> CompactModel:
    return CompactModel.load()

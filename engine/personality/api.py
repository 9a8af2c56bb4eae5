"""Personality of any texts."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.errors import UserError
from engine.ingest.languages import detect_languages
from engine.personality.calibration import probability
from engine.personality.files import COMPACT, MODELS, SHIPPED
from engine.personality.model import CompactModel
from engine.personality.terms import count_terms, count_words
from engine.personality.traits import TRAITS
from engine.personality.transformer.scorer import Progress, TransformerModel
from engine.text.tokens import Tokens, tokenize

_BATCH_CHARACTERS = 5_000_000

_shipped = cache(CompactModel.load)


def score_personality(
    texts: Iterable[str | None],
    model: str = COMPACT,
    *,
    folder: str | Path | None = None,
    min_words: int | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """A row per text and a column per trait: the probability of the trait's high side, were both sides equally common.

    Give each author's writing as one text. A text that is not in English, or has fewer than `min_words` words (by
    default the model's measured minimum), gets NaN. `folder` holds a model from `aftertaste train personality`.
    The transformer calls `progress(fraction, message)` as it goes.
    """
    if model not in MODELS:
        raise UserError(f"There is no personality model “{model}”. The models are: {', '.join(MODELS)}.")
    if isinstance(texts, str):
        raise UserError("Give a list of texts, one for each author, not a single text.")
    strings = pd.Series([_valid(text) if isinstance(text, str) else None for text in texts], dtype="str")
    english = strings[detect_languages(strings) == "en"]
    scorer: CompactModel | TransformerModel
    if model == COMPACT:
        scorer = _shipped() if folder is None else CompactModel.load(Path(folder))
    else:
        scorer = TransformerModel.load(Path(folder or SHIPPED))
    least = max(scorer.min_words if min_words is None else min_words, 1)

    log_odds, words = np.full((len(strings), len(TRAITS)), np.nan), np.zeros(len(strings), np.int64)
    if isinstance(scorer, CompactModel):
        for rows, tokens in _batches(english):
            counts = count_terms(tokens)
            log_odds[rows], words[rows] = scorer.log_odds(counts), counts.words
        log_odds[words < least] = np.nan
    else:
        for rows, tokens in _batches(english):
            words[rows] = count_words(tokens)
        long = words >= least
        log_odds[long] = scorer.log_odds(strings[long].tolist(), words[long], progress=progress)
    return pd.DataFrame(probability(log_odds), columns=TRAITS)


def _valid(text: str) -> str:
    """Without the halves of emoji that cutting a text can leave, which Arrow cannot hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _batches(texts: pd.Series) -> Iterator[tuple[NDArray[np.int64], Tokens]]:
    for _, batch in texts.groupby(texts.str.len().cumsum() // _BATCH_CHARACTERS):
        yield batch.index.to_numpy(), tokenize(batch.tolist())

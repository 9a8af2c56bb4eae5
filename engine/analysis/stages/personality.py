"""Scores each English review, then profiles the reviewers and the venues."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.analysis.batches import Batch
from engine.analysis.context import Context
from engine.columns import RATING, ROW, TEXT
from engine.errors import CannotRun
from engine.personality.congruence import congruence
from engine.personality.files import SHIPPED, TRANSFORMER
from engine.personality.model import CompactModel
from engine.personality.other_guests import other_guest_profiles
from engine.personality.profiles import find_fans, reviewer_profiles, venue_profiles
from engine.personality.reviews import ReviewScorer
from engine.personality.transformer.scorer import TransformerModel, cache_path

SAMPLE_WORDS = 600_000
MIN_SAMPLE_WORDS = 500

_ENGLISH = ("en",)
_PHRASES = "phrases.parquet"
_ENGLISH_WORDS = """
    SELECT coalesce(sum(words), 0) FROM splits JOIN text_lengths USING (row) JOIN reviews USING (row)
    WHERE fits AND language = 'en'
"""
_REVIEWS = """
    SELECT p.*, r.user_id, r.venue_id, r.rating, r.date, r.helpful
    FROM review_personality p JOIN kept r USING (row) ORDER BY row
"""

_scorer = lru_cache(maxsize=1)(ReviewScorer.load)  # a model folder's content never changes


def run(context: Context) -> None:
    settings, seed = context.settings.personality, context.settings.seed
    source = Path(settings.folder or SHIPPED)
    transformer = TransformerModel.load(source) if settings.model == TRANSFORMER else None
    if transformer:  # all the slow work, with an estimate; what follows finds it in the cache
        texts = context.query("SELECT text FROM reviews WHERE language = 'en' AND text IS NOT NULL")[TEXT].tolist()
        transformer.logits(texts, progress=lambda share, message: context.progress(0.9 * share, message))
    folder = context.fit(lambda draft: _fit(context, source, transformer, draft))
    context.map(apply, folder, cache_path(), languages=_ENGLISH)

    min_words = settings.min_words or _scorer(folder).min_words
    reviews = context.long_query(_REVIEWS)
    fans = find_fans(reviews, settings, min_words=min_words)
    profiles = {
        "reviewer": reviewer_profiles(reviews, min_words=min_words, seed=seed),
        "venue": venue_profiles(fans, min_words=min_words, seed=seed),
    }
    match = congruence(reviews, fans, min_words=min_words)
    context.write("user_personality", profiles["reviewer"].table)
    context.write("venue_personality", profiles["venue"].table)
    context.write("guest_personality", other_guest_profiles(reviews, min_words=min_words, seed=seed))
    context.write(
        "personality_reliability",
        pd.concat(own.reliability.assign(level=level, min_words=min_words) for level, own in profiles.items()),
    )
    context.write("personality_match", match.effect)
    context.write("personality_match_steps", match.steps)
    context.write("personality_phrases", pd.read_parquet(folder / _PHRASES))


def _fit(context: Context, source: Path, transformer: TransformerModel | None, folder: Path) -> None:
    if context.query(_ENGLISH_WORDS).iloc[0, 0] < MIN_SAMPLE_WORDS:
        raise CannotRun(
            f"Personality is read from English reviews only, and the file has under {MIN_SAMPLE_WORDS} words of them "
            "to learn from."
        )
    english = context.sample(SAMPLE_WORDS, languages=_ENGLISH)
    scorer = ReviewScorer.fit(CompactModel.load(source), transformer, english.tokens, _ratings(english))
    scorer.save(folder, source)
    scorer.phrases(english.tokens).to_parquet(folder / _PHRASES, index=False)


def apply(english: Batch, folder: Path, cache: Path) -> dict[str, pd.DataFrame]:
    scores = _scorer(folder, cache).score(english.tokens, _ratings(english))
    scores.insert(0, ROW, english.reviews[ROW].to_numpy())
    return {"review_personality": scores[scores["words"] > 0]}


def _ratings(batch: Batch) -> NDArray[np.float64]:
    return batch.reviews[RATING].to_numpy(float, na_value=np.nan)

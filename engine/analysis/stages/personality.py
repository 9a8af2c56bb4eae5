"""Scores each English review, then profiles the reviewers and the venues."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from engine.analysis.batches import Batch
from engine.analysis.context import Context
from engine.columns import LANGUAGE, RATING, ROW
from engine.errors import CannotRun
from engine.personality.model import SHIPPED, CompactModel, copy_family
from engine.personality.profiles import reviewer_profiles, venue_profiles
from engine.personality.reviews import ReviewScorer
from engine.personality.traits import FAMILIES

SAMPLE_WORDS = 600_000
MIN_SAMPLE_WORDS = 500

_scorer = lru_cache(maxsize=1)(ReviewScorer.load)  # a model folder's content never changes


def run(context: Context) -> None:
    settings, seed = context.settings.personality, context.settings.seed
    folder = context.fit(lambda draft: _fit(context, draft))
    context.progress(0.2, "Scoring the reviews")
    context.map(apply, folder)

    min_words = settings.min_words or _scorer(folder).model.min_words
    reviews = context.query(
        """
        SELECT p.*, r.user_id, r.venue_id, r.rating, r.date, r.helpful
        FROM review_personality p JOIN kept r USING (row) ORDER BY row
        """
    )
    reviewers = reviewer_profiles(reviews, min_words=min_words, seed=seed)
    venues = venue_profiles(reviews, settings, min_words=min_words, seed=seed)
    context.write("user_personality", reviewers.table)
    context.write("venue_personality", venues.table)
    levels = {"reviewer": reviewers, "venue": venues}
    context.write(
        "personality_reliability",
        pd.concat(own.reliability.assign(level=level, min_words=min_words) for level, own in levels.items()),
    )
    context.write("personality_words", pd.read_parquet(folder / "words.parquet"))


def _fit(context: Context, folder: Path) -> None:
    sample = _english(context.sample(SAMPLE_WORDS))
    if not sample.tokens.n_texts:
        raise CannotRun("Personality is read from English only, and the file has no English reviews to learn from.")
    if sample.tokens.is_word.sum() < MIN_SAMPLE_WORDS:
        raise CannotRun(f"Personality needs at least {MIN_SAMPLE_WORDS} words of English reviews; the file has fewer.")
    source = Path(context.settings.personality.folder or SHIPPED)
    scorer = ReviewScorer.fit(CompactModel.load(source), sample.tokens, _ratings(sample))
    for family in FAMILIES:
        copy_family(family, source, folder)
    scorer.save(folder)
    scorer.word_pushes(sample.tokens).to_parquet(folder / "words.parquet", index=False)


def apply(batch: Batch, folder: Path) -> dict[str, pd.DataFrame]:
    english = _english(batch)
    scores = _scorer(folder).score(english.tokens, _ratings(english))
    scores.insert(0, ROW, english.reviews[ROW].to_numpy())
    return {"review_personality": scores[scores["words"] > 0]}


def _english(batch: Batch) -> Batch:
    english = np.flatnonzero(batch.reviews[LANGUAGE] == "en")
    if len(english) == len(batch.reviews):
        return batch
    return Batch(batch.reviews.iloc[english], batch.tokens.take(english))


def _ratings(batch: Batch) -> np.ndarray:
    return batch.reviews[RATING].to_numpy(float, na_value=np.nan)

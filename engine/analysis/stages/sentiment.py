"""Each review's sentiment score, from the reader's sentences and from the lexicon."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from engine.analysis.batches import Batch
from engine.analysis.context import Context
from engine.columns import ROW
from engine.sentiment.model import SentimentModel
from engine.sentiment.review_scores import review_scores
from engine.text.lang import LISTED_LANGUAGES

# A headline stands in for a missing text.
_REVIEWS = """
    SELECT * FROM (
        SELECT row, count(*) AS sentences, sum(sentiment::DECIMAL(4, 2))::DOUBLE AS total FROM sentences
        WHERE field = 'text' OR row NOT IN (SELECT row FROM lexicon_scores) GROUP BY row
    ) JOIN (SELECT row, language FROM reviews) USING (row) LEFT JOIN lexicon_scores USING (row) ORDER BY row
"""


def run(context: Context) -> None:
    settings = context.settings.sentiment

    def fit(folder: Path) -> None:
        context.progress(0.0, "Learning the words of these reviews")
        sample = context.sample(settings.sample_words).in_languages(LISTED_LANGUAGES)
        SentimentModel.fit(sample.tokens, settings=settings).save(folder)

    model_folder = context.fit(fit)
    context.write("learned_words", SentimentModel.load(model_folder).learned)
    context.map(apply, model_folder, context.edits.get("lexicon"))
    reviews = context.query(_REVIEWS).set_index(ROW)
    context.write("review_sentiment", review_scores(reviews).astype(np.float32).reset_index())


def apply(batch: Batch, model_folder: Path, corrections: Mapping[str, float]) -> dict[str, pd.DataFrame]:
    scores = SentimentModel.load(model_folder, corrections).text_scores(batch.tokens).astype(np.float32)
    scores.insert(0, ROW, batch.reviews[ROW].to_numpy())
    return {"lexicon_scores": scores}

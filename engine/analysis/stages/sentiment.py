"""Each review's sentiment score, and the themes of its clauses."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from engine.analysis.batches import Batch
from engine.analysis.context import Context
from engine.columns import ANALYSED_LANGUAGES, ROW
from engine.sentiment.model import SentimentModel
from engine.sentiment.theme_tagger import ThemeTagger
from engine.sentiment.themes import ThemeEdits


def run(context: Context) -> None:
    settings = context.settings.sentiment

    def fit(folder: Path) -> None:
        context.progress(0.0, "Learning the words of these reviews")
        sample = context.sample(settings.sample_words, languages=ANALYSED_LANGUAGES)
        SentimentModel.fit(sample.tokens, settings=settings).save(folder)

    model_folder = context.fit(fit)
    theme_edits = context.edits.get("theme")
    labels = list(ThemeTagger(theme_edits).labels.items())
    context.write("themes", pd.DataFrame(labels, columns=["theme", "label"], dtype="str"))
    context.write("learned_words", SentimentModel.load(model_folder).learned)
    context.map(apply, model_folder, context.edits.get("lexicon"), theme_edits, languages=ANALYSED_LANGUAGES)


def apply(
    batch: Batch, model_folder: Path, corrections: Mapping[str, float], theme_edits: ThemeEdits
) -> dict[str, pd.DataFrame]:
    model = SentimentModel.load(model_folder, corrections)
    reading = model.lexicon.read(batch.tokens)
    rows = batch.reviews[ROW].to_numpy()
    scores = model.text_scores(reading).astype(np.float32)
    scores.insert(0, ROW, rows)
    mentions = ThemeTagger(theme_edits).mentions(batch.tokens, model.clause_scores(reading))
    mentions.insert(0, ROW, rows[mentions.pop("text_index")])
    return {"review_sentiment": scores, "theme_mentions": mentions}

"""Topics: what guests talk about, and each review's share of every topic."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from engine.analysis.batches import Batch
from engine.analysis.context import Context
from engine.columns import LANGUAGE, ROW, TEXT, VENUE_ID
from engine.errors import UserError
from engine.food.model import dish_words
from engine.text.lang import LISTED_LANGUAGES
from engine.topics.corpus import Corpus
from engine.topics.covariates import design_matrix
from engine.topics.labels import word_table
from engine.topics.learned import LearnedTopics

VenueFacts = dict[str, dict[str, Any]]  # column -> venue id -> value

_POINTS = f"""
    SELECT row, cue_start, point FROM read_points JOIN (SELECT row, language FROM reviews) USING (row)
    WHERE field = 'text' AND language NOT IN {LISTED_LANGUAGES} AND row IN (SELECT unnest($rows::BIGINT[]))
"""


def run(context: Context) -> None:
    def fit(folder: Path) -> None:
        corpus = read_corpus(context)
        model = corpus.fit(
            context.settings.topics.n_topics or corpus.default_topics,
            seed=context.settings.seed,
            progress=lambda done: context.progress(0.15 + 0.5 * done, "Finding the topics"),
        )
        LearnedTopics.of(corpus, model).save(folder, model)

    context.progress(0.05, "Choosing the words")
    folder = context.fit(fit)
    covariates = context.settings.topics.covariates
    context.map(_apply, folder, _venue_facts(context), columns=covariates)
    learned = LearnedTopics.load(folder)
    context.write("topics", pd.DataFrame({"topic": range(1, len(learned.names) + 1), "name": learned.names}))
    context.write("topic_words", word_table(learned.topic_word, learned.vocabulary.terms, learned.term_counts))


def read_corpus(context: Context) -> Corpus:
    settings, facts = context.settings.topics, _venue_facts(context)
    sample = context.sample(settings.sample_words, columns=settings.covariates)
    reviews = _with_facts(sample.reviews, facts)
    if unknown := [name for name in settings.covariates if name not in reviews or name in (ROW, TEXT)]:
        raise UserError(f"Topics cannot depend on “{unknown[0]}”: it is no column of the reviews or the venues.")
    dishes = dish_words(context.model("food")) if context.ran("food") else set()
    venues, seed = context.table("venues"), context.settings.seed
    points = pd.DataFrame(columns=[ROW, "cue_start", "point"])
    if context.ran("reader"):
        points = context.query(_POINTS, rows=reviews[ROW].tolist())
    return Corpus.of(reviews, sample.tokens, points=points, venues=venues, dishes=dishes, settings=settings, seed=seed)


def _venue_facts(context: Context) -> VenueFacts:
    venues = context.table("venues").set_index(VENUE_ID)
    wanted = [name for name in context.settings.topics.covariates if name in venues]
    return {name: venues[name].dropna().astype(str).to_dict() for name in wanted}


def _with_facts(reviews: pd.DataFrame, facts: VenueFacts) -> pd.DataFrame:
    return reviews.assign(**{name: reviews[VENUE_ID].map(of) for name, of in facts.items() if name not in reviews})


def _apply(batch: Batch, folder: Path, facts: VenueFacts) -> dict[str, pd.DataFrame]:
    """A review with none of the vocabulary's words gets no shares: they would only repeat its rating."""
    learned = LearnedTopics.load(folder)
    counts = learned.vocabulary.count(batch.tokens, batch.reviews[LANGUAGE])
    has_words = np.diff(counts.indptr) > 0
    counts, reviews = counts[has_words], _with_facts(batch.reviews[has_words], facts)
    model = learned.load_model(folder)
    shares = model.infer(counts, design_matrix(learned.covariates, reviews))

    def table(values: np.ndarray) -> pd.DataFrame:
        columns = {f"topic_{n}": values[:, own].astype(np.float32) for n, own in enumerate(learned.order, 1)}
        return pd.DataFrame({ROW: reviews[ROW].to_numpy(), **columns})

    return {
        "review_topics": table(shares.values),
        "review_topic_variances": table(shares.variances),
        "review_topics_blind": table(model.transform(counts)),
    }

"""The words and quotes behind a topic."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.columns import LANGUAGE, ROW, TEXT
from engine.insights.scope import ALL, Scope
from engine.insights.topics.shares import share_sql
from engine.source import Source
from engine.text.tokens import tokenize
from engine.topics.groups import topic_groups
from engine.topics.labels import word_table
from engine.topics.learned import LearnedTopics

CANDIDATE_QUOTES = 60
MIN_CREDIT = 0.5  # the chance that a word came from the topic, for it to be marked


def group_words(source: Source) -> pd.DataFrame:
    """Each group's `number` and leading `word`s with their `probability`, `frex` and `lift`, most probable first."""
    learned, groups, sizes = LearnedTopics.load(source.model("topics")), topic_groups(source), _sizes(source)
    members = [np.array(group.topics) - 1 for group in groups]
    merged = np.array([np.average(learned.topic_word[own], axis=0, weights=sizes[own]) for own in members])
    words = word_table(merged, source.mask.phrases(learned.vocabulary.terms), learned.term_counts)
    words.insert(0, "number", [groups[position - 1].number for position in words.pop("topic")])
    return words


def typical_quotes(source: Source, topics: tuple[int, ...], scope: Scope = ALL, *, limit: int = 5) -> pd.DataFrame:
    """The `row` of the reviews that say most about the topics, with `start` and `stop` of each of the topics' words.

    Marks begin in a review's most telling sentence, so an excerpt shows that one.
    """
    reviews = scope.query(
        source,
        f"""
        SELECT row, text, language FROM kept JOIN (
            SELECT row, {share_sql(topics)} AS share FROM review_topics JOIN kept USING (row)
            ORDER BY share DESC, row LIMIT $most
        ) USING (row) ORDER BY share DESC, row
        """,
        most=CANDIDATE_QUOTES,
    ).drop_duplicates(TEXT)
    learned, own = LearnedTopics.load(source.model("topics")), np.array(topics) - 1
    joint = learned.topic_word * _sizes(source)[:, None]
    credit = joint[own].sum(axis=0) / joint.sum(axis=0)
    worth = credit * joint[own].sum(axis=0) ** 0.75  # a rare word may be the topic's by accident

    uses = learned.vocabulary.locate(tokenize(reviews[TEXT].tolist()), reviews[LANGUAGE])
    uses = uses[credit[uses["term"]] >= MIN_CREDIT]
    distinct = uses.drop_duplicates(["sentence", "term"])
    sentences = distinct.assign(worth=worth[distinct["term"]]).groupby(["text_index", "sentence"])["worth"].sum()
    best = sentences.sort_values(ascending=False, kind="stable").reset_index().drop_duplicates("text_index").head(limit)
    marks = best.merge(uses, on="text_index", suffixes=("_best", "")).query("sentence >= sentence_best")
    return marks[["start", "stop"]].assign(**{ROW: reviews[ROW].to_numpy()[marks["text_index"]]})


def word_map(source: Source) -> str:
    """pyLDAvis's data as JSON, with the topics under their own numbers."""
    learned = LearnedTopics.load(source.model("topics"))
    terms = source.mask.phrases(learned.vocabulary.terms)
    return prepared_map(learned.topic_word, _sizes(source), terms, learned.term_counts)


def prepared_map(topic_word: np.ndarray, sizes: np.ndarray, terms: Sequence[str], counts: Sequence[float]) -> str:
    import pyLDAvis

    prepared = pyLDAvis.prepare(
        topic_word,
        sizes[None, :] / sizes.sum(),  # it reads only the topics' sizes, so all the reviews stand in as one
        [sum(counts)],
        terms,
        counts,
        lambda_step=0.1,
        mds=_layout,
        n_jobs=1,
        sort_topics=False,
    )
    return prepared.to_json()


def _layout(topic_word: np.ndarray) -> np.ndarray:
    """(K, 2): classical scaling of the topics' Hellinger distances. A symmetric solver keeps it real."""
    roots = np.sqrt(np.asarray(topic_word))
    centred = roots - roots.mean(axis=0)
    values, vectors = np.linalg.eigh(centred @ centred.T)
    return vectors[:, :-3:-1] * np.sqrt(np.maximum(values[:-3:-1], 1e-9))


def _sizes(source: Source) -> np.ndarray:
    """(K,): each topic's mean share."""
    return source.query("SELECT avg(COLUMNS(* EXCLUDE row)) FROM review_topics").to_numpy()[0]

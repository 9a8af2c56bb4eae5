"""What is learned about one corpus's topics, and its folder of JSON and arrays."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

import engine.topics
from engine.topics.corpus import Corpus
from engine.topics.covariates import Covariate
from engine.topics.model import TopicModel
from engine.topics.naming import name_topics
from engine.topics.vocabulary import Vocabulary

_DESCRIPTION, _ARRAYS = "topics.json", "model.npz"


@dataclass(frozen=True)
class LearnedTopics:
    """Topics are numbered from 1, largest first; topic `n` is the model's row `order[n - 1]`."""

    kind: str
    vocabulary: Vocabulary
    covariates: list[Covariate]
    order: list[int]
    names: list[str]  # by number
    term_counts: list[float]  # (V,), in the reviews learned from
    topic_word: np.ndarray  # (K, V), by number

    @classmethod
    def of(cls, corpus: Corpus, model: TopicModel) -> Self:
        order = np.argsort(-model.doc_topic_.sum(axis=0), kind="stable")
        rated = ~np.isnan(corpus.ratings)
        ratings, shares = corpus.ratings[rated], model.doc_topic_[rated][:, order]
        gaps = (ratings - ratings.mean()) @ shares / shares.sum(axis=0) if rated.any() else np.full(len(order), np.nan)
        topic_word, term_counts = model.topic_word_[order], corpus.counts.sum(axis=0).tolist()
        names = name_topics(topic_word, corpus.vocabulary, gaps)
        kind = corpus.settings.model
        return cls(kind, corpus.vocabulary, corpus.covariates, order.tolist(), names, term_counts, topic_word)

    def save(self, folder: Path, model: TopicModel) -> None:
        description = {name: value for name, value in asdict(self).items() if name != "topic_word"}
        (folder / _DESCRIPTION).write_text(json.dumps(description), encoding="utf-8")
        model.save(folder / _ARRAYS)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Everything but the model, whose import is slow and which pages do not need."""
        stored = json.loads((folder / _DESCRIPTION).read_text(encoding="utf-8"))
        stored["vocabulary"] = Vocabulary.from_dict(stored["vocabulary"])
        stored["covariates"] = [Covariate(**covariate) for covariate in stored["covariates"]]
        with np.load(folder / _ARRAYS) as arrays:
            return cls(**stored, topic_word=arrays["topic_word_"][stored["order"]])

    def load_model(self, folder: Path) -> TopicModel:
        return (engine.topics.LDA if self.kind == "lda" else engine.topics.STM).load(folder / _ARRAYS)

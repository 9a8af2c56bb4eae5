"""The reviews that topics are learned from, as counts and covariates."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

import engine.topics
from engine.columns import CITY, LANGUAGE, NAME, RATING, ROW, VENUE_ID
from engine.errors import CannotRun, UserError
from engine.text.tokens import Tokens
from engine.topics.covariates import Covariate, design_matrix
from engine.topics.guidance import subject_anchors
from engine.topics.model import TopicModel
from engine.topics.settings import TopicSettings
from engine.topics.vocabulary import Vocabulary

MIN_REVIEWS = 20
MAX_REVIEWS = 25_000
MIN_TERMS = 10
MIN_LANGUAGE_SHARE = 0.005  # of the reviews, for a further language's words to be learned
MIXED_SHARE = 0.15  # in further languages, from which words that only the commonest has would form its own topics
TERMS_A_TOPIC = 3  # the fewest
MOST_BY_DEFAULT = 24  # a manager reads no more
GUIDED_ITERATIONS = 20  # later ones gain little likelihood and blur the topics


@dataclass(frozen=True)
class Corpus:
    settings: TopicSettings
    vocabulary: Vocabulary
    covariates: list[Covariate]
    counts: sparse.csr_array  # (D, V); no row is empty
    design: np.ndarray  # (D, P)
    ratings: np.ndarray  # (D,), NaN where unknown

    @classmethod
    def of(
        cls,
        reviews: pd.DataFrame,
        tokens: Tokens,
        *,
        points: pd.DataFrame,
        venues: pd.DataFrame,
        dishes: Collection[str],
        settings: TopicSettings,
        seed: int,
    ) -> Self:
        """`reviews` has a row for each text of `tokens`, and a column for each covariate.

        `points` has the reader's row, cue_start and point in those texts.
        """

        def learn(language: str) -> tuple[Vocabulary, sparse.csr_array]:
            chosen = np.flatnonzero(reviews[LANGUAGE] == language)
            text_index = pd.Index(reviews[ROW].iloc[chosen]).get_indexer(pd.Index(points[ROW]))
            return Vocabulary.learn(
                tokens if len(chosen) == len(reviews) else tokens.take(chosen),
                language=language,
                points=points.assign(text_index=text_index)[text_index >= 0],
                venues=reviews[VENUE_ID].iloc[chosen],
                names=[*venues[NAME], *venues[CITY].dropna().unique()],
                dishes=() if settings.keep_dishes else dishes,
                unwanted={" ".join(word.lower().split()) for word in settings.stop_words},
                keep_names=settings.keep_names,
            )

        sizes = reviews[LANGUAGE].value_counts().sort_index().sort_values(ascending=False, kind="stable")
        vocabulary, counts = learn(sizes.index[0])
        further = sizes.iloc[1:][sizes.iloc[1:] >= max(MIN_REVIEWS, MIN_LANGUAGE_SHARE * len(reviews))]
        others = [learn(language)[0] for language in further.index]
        shared = Vocabulary.shared_by([vocabulary, *others]) if further.sum() >= MIXED_SHARE * len(reviews) else None
        vocabulary = shared if shared and len(shared.terms) >= MIN_TERMS else vocabulary.with_others(others)
        if len(sizes) > 1:
            counts = vocabulary.count(tokens, reviews[LANGUAGE])
        rows = np.flatnonzero(np.diff(counts.indptr))
        if len(rows) < MIN_REVIEWS or counts.shape[1] < MIN_TERMS:
            raise CannotRun(
                f"Topics need at least {MIN_REVIEWS} reviews that describe the visit, using {MIN_TERMS} words that "
                "recur; the file has too little text."
            )
        rows = np.sort(np.random.default_rng(seed).permutation(rows)[:MAX_REVIEWS])
        reviews = reviews.iloc[rows]
        covariates = [Covariate.learn(name, reviews[name]) for name in dict.fromkeys(settings.covariates)]
        design, ratings = design_matrix(covariates, reviews), reviews[RATING].to_numpy(float)
        return cls(settings, vocabulary, covariates, counts[rows], design, ratings)

    @property
    def most_topics(self) -> int:
        return self.counts.shape[1] // TERMS_A_TOPIC

    @property
    def default_topics(self) -> int:
        """8 for 2,000 counted words, 15 for 20,000 and 24 from 100,000."""
        return int(np.clip(round(0.95 * self.counts.sum() ** 0.28), 2, min(MOST_BY_DEFAULT, self.most_topics)))

    def fit(
        self,
        n_topics: int,
        *,
        seed: int,
        counts: sparse.csr_array | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> TopicModel:
        """Fit the model that the settings name. `counts` replaces the corpus's own, to hold words out."""
        if n_topics > self.most_topics:
            raise UserError(f"These reviews have words enough for {self.most_topics} topics, not {n_topics}.")
        counts = self.counts if counts is None else counts
        anchors = subject_anchors(counts, self.vocabulary, n_topics) if self.settings.guided else []
        model: TopicModel
        if self.settings.model == "lda":
            model = engine.topics.LDA(n_topics, seed=seed)
        elif anchors:
            model = engine.topics.STM(n_topics, seed=seed, max_iterations=GUIDED_ITERATIONS)
        else:
            model = engine.topics.STM(n_topics, seed=seed)
        return model.fit(counts, self.design, anchors=anchors, progress=progress)

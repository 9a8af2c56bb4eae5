"""T = w * T1 + (1 - w) * T2, which the four models share. They differ in their parameters."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from scipy import sparse

from engine.errors import UserError
from engine.recommenders.adaptation import adapted
from engine.recommenders.models.sentiment_hybrid.averages import mix
from engine.recommenders.models.sentiment_hybrid.content import Content, unit_tags
from engine.recommenders.models.sentiment_hybrid.holdout import Holdout, Hyperparameters
from engine.recommenders.models.sentiment_hybrid.scores import Scores
from engine.recommenders.models.sentiment_hybrid.settings import SentimentHybridSettings
from engine.recommenders.models.sentiment_hybrid.votes import Poll
from engine.recommenders.settings import ModelSettings
from engine.recommenders.stored import Stored
from engine.recommenders.visits import Visits

TIE_BREAK = 1e-7
"""Many venues get the same score, often 5. Among them, the one with more evidence comes first."""


@dataclass(frozen=True)
class Blend(Stored):
    """Stars are `line[0] + line[1] * T`. Without ratings, `scale` is NaN and scores stay in points of sentiment."""

    needs_ratings: ClassVar[bool] = False

    scores: Scores
    tags: sparse.csr_array
    freshness: np.ndarray
    content_weight: float
    neighbours: int
    similarity: str
    pool: int
    line: np.ndarray
    scale: np.ndarray

    @staticmethod
    def parameters(options: SentimentHybridSettings, holdout: Holdout) -> Hyperparameters:
        raise NotImplementedError

    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        options = adapted(visits, settings, SentimentHybridSettings, seed=seed).of(SentimentHybridSettings)
        holdout = Holdout.shared(visits, options, seed=seed)
        parameters = cls.parameters(options, holdout)
        scores, tags = visits.memo.get(
            "scores", options.now, lambda: (Scores.of(visits, now=options.now), unit_tags(visits))
        )
        has_ratings = np.isfinite(visits.ratings).any()
        return cls(
            scores=scores,
            tags=tags,
            freshness=scores.freshness(parameters.half_life),
            content_weight=parameters.content_weight,
            neighbours=parameters.neighbours,
            similarity=options.similarity,
            pool=options.pool,
            line=holdout.line(parameters, np.nanmean(visits.ratings)) if has_ratings else np.array([0.0, 1.0]),
            scale=visits.scale if has_ratings else np.full(2, np.nan),
        )

    def sentiment(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        """(n_pairs,) T, in [-5, 5]."""
        return mix(
            self.content_weight,
            lambda: self._content.of_pairs(users, venues),
            lambda: self._poll.on_pairs(users, venues).result(self.scores, self.freshness, self.neighbours),
        ).means

    def predict(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        if np.isnan(self.scale).any() and len(users):
            raise UserError("The reviews have no ratings, so no model can forecast stars. They can still make lists.")
        return np.clip(self.line[0] + self.line[1] * self.sentiment(users, venues), *self.scale)

    def score(self, users: np.ndarray) -> np.ndarray:
        sentiment, evidence = mix(
            self.content_weight,
            lambda: self._content.of_catalogue(users),
            lambda: self._poll.on_catalogue(users).result(self.scores, self.freshness, self.neighbours),
        )
        return self.line[0] + self.line[1] * sentiment + TIE_BREAK * evidence / (1 + evidence)

    @cached_property
    def _content(self) -> Content:
        return Content(self.scores, self.tags)

    @cached_property
    def _poll(self) -> Poll:
        return Poll(self.scores, self.similarity, self.pool)

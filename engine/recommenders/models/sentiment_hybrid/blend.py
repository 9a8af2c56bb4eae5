"""T = w * T1 + (1 - w) * T2, which the four models share. They differ in their parameters."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from scipy import sparse

from engine.errors import UserError
from engine.recommenders.models.sentiment_hybrid.averages import mix
from engine.recommenders.models.sentiment_hybrid.content import Content, unit_tags
from engine.recommenders.models.sentiment_hybrid.holdout import Holdout, Hyperparameters
from engine.recommenders.models.sentiment_hybrid.scores import Scores
from engine.recommenders.models.sentiment_hybrid.settings import SentimentHybridSettings
from engine.recommenders.models.sentiment_hybrid.votes import Poll
from engine.recommenders.settings import ModelSettings
from engine.recommenders.stored import Stored
from engine.recommenders.visits import Visits

MOST_HELD_OUT = 2_000
"""Training reviews set aside for a moment, to fit the half-life and the line from sentiment to stars."""
FLATTEST_SLOPE = 1e-3
"""In stars per point of sentiment. A flat line would lose the order of a list."""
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
        options = settings.of(SentimentHybridSettings)
        holdout = Holdout.within(visits, options, most=MOST_HELD_OUT, seed=seed)
        parameters, scores = cls.parameters(options, holdout), Scores.of(visits, now=options.now)
        has_ratings = np.isfinite(visits.ratings).any()
        return cls(
            scores=scores,
            tags=unit_tags(visits),
            freshness=scores.freshness(parameters.half_life),
            content_weight=parameters.content_weight,
            neighbours=parameters.neighbours,
            similarity=options.similarity,
            pool=options.pool,
            line=_line(holdout, parameters, np.nanmean(visits.ratings)) if has_ratings else np.array([0.0, 1.0]),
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


def _line(holdout: Holdout, parameters: Hyperparameters, mean_stars: float) -> np.ndarray:
    """Intercept and slope, by least squares on reviews that the forecasts have not seen."""
    rated = np.isfinite(holdout.asked.ratings)
    sentiment, stars = holdout.forecast(parameters).means[rated], holdout.asked.ratings[rated]
    centre = sentiment.mean() if rated.any() else 0.0
    slope = (sentiment - centre) @ (stars - mean_stars) / (((sentiment - centre) ** 2).sum() + 1)
    slope = max(slope, FLATTEST_SLOPE)
    return np.array([mean_stars - slope * centre, slope])

"""Forecasting the sentiment of chosen pairs under many hyperparameters, with the costly searches done once."""

from datetime import date
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import PositiveInt

from engine.recommenders.models.sentiment_hybrid.averages import Average, mix
from engine.recommenders.models.sentiment_hybrid.content import Content, unit_tags
from engine.recommenders.models.sentiment_hybrid.scores import Scores, sentiment_of
from engine.recommenders.models.sentiment_hybrid.votes import Poll, Tally
from engine.recommenders.settings import Section
from engine.recommenders.visits import Visits

NO_DECAY = float("inf")
HALF_LIVES = (NO_DECAY, 16.0, 8.0, 4.0, 2.0, 1.0, 0.5, 0.25)
"""In years: those that a fitted decay is chosen from."""
ASKED_SHARE = 0.25
MOST_ASKED = 2_000
FLATTEST_SLOPE = 1e-3
"""In stars per point of sentiment. A flat line would lose the order of a list."""


class PollSettings(Section, frozen=True):
    """What the costly searches depend on."""

    similarity: Literal["pearson", "cosine", "jaccard"] = "pearson"
    now: date | None = None
    """The day that ages count back from; None takes the last date in the data."""
    pool: PositiveInt = 50
    """Voters come from this many of a guest's nearest reviewers."""


class Hyperparameters(NamedTuple):
    """w, K and the half-life of f in years, which is None for decay by calendar year."""

    content_weight: float
    neighbours: int
    half_life: float | None = NO_DECAY


class Holdout:
    """The reviews of `asked`, forecast from those of `known`. `truth` (n_asked,) is their real sentiment."""

    def __init__(self, known: Visits, asked: Visits, options: PollSettings) -> None:
        self.known, self.asked, self.truth = known, asked, sentiment_of(asked)
        self._scores, self._options = Scores.of(known, now=options.now), options

    @classmethod
    def within(cls, visits: Visits, options: PollSettings, *, most: int, seed: int) -> Self:
        """Ask about a quarter of the reviews with text, or about `most` if that is fewer."""
        with_text = np.flatnonzero(np.isfinite(sentiment_of(visits)))
        asked = np.zeros(len(visits), bool)
        asked[np.random.default_rng(seed).permutation(with_text)[: min(most, int(ASKED_SHARE * len(with_text)))]] = True
        return cls(visits.take(~asked), visits.take(asked), options)

    @classmethod
    def shared(cls, visits: Visits, options: PollSettings, *, seed: int) -> Self:
        """The one on which the four models choose K, w and the half-life, and fit their line to the stars."""
        depends_on = options.similarity, options.now, options.pool, seed
        return visits.memo.get("holdout", depends_on, lambda: cls.within(visits, options, most=MOST_ASKED, seed=seed))

    @cached_property
    def _content(self) -> Average:
        return Content(self._scores, unit_tags(self.known)).of_pairs(self.asked.users, self.asked.venues)

    def _neighbours(self, parameters: Hyperparameters) -> Average:
        return self._tally.result(self._scores, self._scores.freshness(parameters.half_life), parameters.neighbours)

    def forecast(self, parameters: Hyperparameters) -> Average:
        """(n_asked,) T, and the evidence behind it."""
        return mix(parameters.content_weight, lambda: self._content, lambda: self._neighbours(parameters))

    def error(self, parameters: Hyperparameters) -> float:
        return float(np.abs(self.forecast(parameters).means - self.truth).sum() / max(len(self.truth), 1))

    def line(self, parameters: Hyperparameters, mean_stars: float) -> np.ndarray:
        """Intercept and slope from T to stars, by least squares."""
        rated = np.isfinite(self.asked.ratings)
        sentiment, stars = self.forecast(parameters).means[rated], self.asked.ratings[rated]
        centre = sentiment.mean() if rated.any() else 0.0
        slope = (sentiment - centre) @ (stars - mean_stars) / (((sentiment - centre) ** 2).sum() + 1)
        slope = max(slope, FLATTEST_SLOPE)
        return np.array([mean_stars - slope * centre, slope])

    def squared_errors(self, parameters: Hyperparameters) -> np.ndarray:
        """Of the stars that the line gives."""
        sentiment, rated = self.forecast(parameters).means, np.isfinite(self.asked.ratings)
        if not rated.any():
            return np.zeros(0)
        intercept, slope = self.line(parameters, self.asked.ratings[rated].mean())
        return (intercept + slope * sentiment - self.asked.ratings)[rated] ** 2

    def with_best_half_life(self, parameters: Hyperparameters) -> Hyperparameters:
        return min((parameters._replace(half_life=years) for years in HALF_LIVES), key=self.error)

    @cached_property
    def _tally(self) -> Tally:
        poll = Poll(self._scores, self._options.similarity, self._options.pool)
        return poll.on_pairs(self.asked.users, self.asked.venues)

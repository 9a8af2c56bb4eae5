"""One split of the reviews, on which any model can be tried with any settings."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from engine.evaluation.metrics import CUT_OFFS, list_successes
from engine.recommenders.lists import Lists, best_venues
from engine.recommenders.models.popular import Popular
from engine.recommenders.protocol import Forecaster, Recommender
from engine.recommenders.registry import MODELS, RecommenderSettings
from engine.recommenders.stopwatch import processor_seconds
from engine.recommenders.visits import LIKED, MIN_RATINGS, UNKNOWN, Visits

MAX_KNOWN_GUESTS = 5_000
MAX_NEW_GUESTS = 1_000
TIMED_LISTS = 3


class HeldOut(NamedTuple):
    """Each is (n_held_out,). `users` is UNKNOWN for a guest without training reviews; `people` tells those apart."""

    users: np.ndarray
    venues: np.ndarray
    ratings: np.ndarray
    people: np.ndarray
    scored: np.ndarray


@dataclass(frozen=True)
class Outcome:
    """`forecasts` is (n_held_out,), or None from a model without stars. `lists` has a row for each of `list_guests`."""

    forecasts: np.ndarray | None
    lists: Lists
    fit_seconds: float
    list_seconds: float


class Trial:
    """Lists are judged for guests who liked a held-out venue that was new to them.

    `list_guests` (n,) are those guests, known ones first, and `liked` (n, n_venues) those venues.
    `counted` masks the held-out visits whose forecast is scored.
    """

    def __init__(self, training: Visits, held_out: HeldOut, *, seed: int) -> None:
        self.training, self.held_out, self.seed = training, held_out, seed
        self.visited = training.visited()
        self.counted = held_out.scored & np.isfinite(held_out.ratings)
        self._fallback = Popular.fit(training, RecommenderSettings(), seed=seed)

        happy = held_out.scored & ~(held_out.ratings < LIKED) & (self.visited[held_out.users, held_out.venues] == 0)
        _, first, person = np.unique(held_out.people[happy], return_index=True, return_inverse=True)
        users = held_out.users[happy][first]
        liked = sparse.csr_array(
            (np.ones(len(person)), (person, held_out.venues[happy])), shape=(len(users), training.n_venues)
        )
        shuffled = np.random.default_rng(seed).permutation(len(users))
        known = self.history_sizes(users)[shuffled] > 0
        chosen = np.concatenate([shuffled[known][:MAX_KNOWN_GUESTS], shuffled[~known][:MAX_NEW_GUESTS]])
        self.list_guests, self.liked = users[chosen], liked[chosen].sign()

    @classmethod
    def within(cls, training: Visits, *, share: float, seed: int) -> Self:
        """A validation split of the training visits, to tune on."""
        hidden = np.random.default_rng(seed).permutation(len(training)) < max(share * len(training), 1)
        part, rest = training.take(hidden), training.take(~hidden)
        return cls(
            rest, HeldOut(part.users, part.venues, part.ratings, part.users, np.ones(len(part), bool)), seed=seed
        )

    def history_sizes(self, users: np.ndarray) -> np.ndarray:
        """How many venues each guest reviewed in the training part."""
        return np.diff(self.visited.indptr)[users]

    def run(self, name: str, settings: RecommenderSettings, *, keep_in: Path | None = None) -> Outcome:
        """A fit's time includes the parts that it borrowed from models run before it."""
        start = processor_seconds() + self.training.memo.seconds_saved
        model = MODELS[name].model.fit(self.training, settings, seed=self.seed)
        fit_seconds = processor_seconds() + self.training.memo.seconds_saved - start
        if keep_in:
            model.save(keep_in)
        lists = self._lists(model, self.list_guests)
        return Outcome(self._forecasts(model), lists, fit_seconds, self._list_seconds(model))

    def main_score(self, name: str, settings: RecommenderSettings, *, seed: int) -> tuple[str, float]:
        """The metric that the model is meant for, and its value: RMSE if it forecasts stars, else nDCG@10."""
        model = MODELS[name].model.fit(self.training, settings, seed=seed)
        if (forecasts := self._forecasts(model)) is not None:
            return "rmse", float(np.sqrt(np.mean((forecasts - self.held_out.ratings)[self.counted] ** 2)))
        known = self.history_sizes(self.list_guests) > 0
        if not known.any():
            return "ndcg@10", 0.0
        lists = self._lists(model, self.list_guests[known])
        return "ndcg@10", float(list_successes(lists.venues, self.liked[known])["ndcg@10"].mean())

    def _forecasts(self, model: Recommender) -> np.ndarray | None:
        if isinstance(model, Forecaster) and len(self.training.rated()) >= MIN_RATINGS:
            return model.predict(self.held_out.users, self.held_out.venues)
        return None

    def _lists(self, model: Recommender, users: np.ndarray) -> Lists:
        return best_venues(model, self._fallback, users, self.visited, k=max(CUT_OFFS))

    def _list_seconds(self, model: Recommender) -> float:
        """For one guest's top ten: the median of a few."""
        seconds = []
        for user in np.append(self.list_guests, UNKNOWN)[:TIMED_LISTS]:
            start = processor_seconds()
            self._lists(model, np.array([user]))
            seconds.append(processor_seconds() - start)
        return float(np.median(seconds))

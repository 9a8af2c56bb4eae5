"""One split of the reviews, on which any model can be tried with any settings."""

import time
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from engine.columns import RATING, USER_ID, VENUE_ID
from engine.evaluation.metrics import CUT_OFFS
from engine.recommenders.lists import best_venues
from engine.recommenders.popular import Popular
from engine.recommenders.protocol import Forecaster
from engine.recommenders.registry import MODELS
from engine.recommenders.roster import Roster
from engine.recommenders.settings import RecommenderSettings
from engine.recommenders.visits import LIKED, UNKNOWN, Visits

MAX_LIST_GUESTS = 3_000


@dataclass(frozen=True)
class Outcome:
    """`forecasts` is (n_held_out,), or None from a model without stars; `lists` is (len(trial.list_guests), k)."""

    forecasts: np.ndarray | None
    lists: np.ndarray
    seconds: float


class Trial:
    """`held_out` has user_id, venue_id, rating and `scored`. Every row gets a forecast; only scored rows count.

    Lists are judged for guests who are known from the training reviews and liked a held-out venue that was new to
    them: `list_guests` (n,) are those guests and `liked` (n, n_venues) those venues.
    """

    def __init__(self, training: Visits, roster: Roster, held_out: pd.DataFrame, *, seed: int) -> None:
        self.training, self.held_out, self._roster, self._seed = training, held_out, roster, seed
        self._users = roster.user_numbers(held_out[USER_ID])
        self._venues = roster.venue_numbers(held_out[VENUE_ID])

        counts = held_out["scored"].to_numpy(bool) & ~(held_out[RATING] < LIKED).to_numpy() & (self._users != UNKNOWN)
        places = self._users[counts], self._venues[counts]
        liked = sparse.csr_array((np.ones(counts.sum()), places), shape=roster.visited.shape).sign() > roster.visited
        guests = np.flatnonzero(np.diff(liked.indptr))
        self.list_guests = np.sort(np.random.default_rng(seed).permutation(guests)[:MAX_LIST_GUESTS])
        self.liked = liked[self.list_guests]

    def run(self, name: str, settings: RecommenderSettings) -> Outcome:
        start = time.perf_counter()
        model = MODELS[name].model.fit(self.training, settings, seed=self._seed)
        seconds = time.perf_counter() - start
        fallback = Popular.fit(self.training, settings, seed=self._seed)
        return Outcome(
            forecasts=model.predict(self._users, self._venues) if isinstance(model, Forecaster) else None,
            lists=best_venues(model, fallback, self.list_guests, self._roster.visited, k=max(CUT_OFFS)).venues,
            seconds=seconds,
        )

"""Forecasts and lists from an analysis' fitted models."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from numbers import Integral
from typing import Any, cast

import numpy as np
import pandas as pd
from scipy import sparse

from engine.clock import inactive
from engine.columns import USER_ID, VENUE_ID
from engine.errors import UserError
from engine.recommenders.id_map import IdMap, as_ids
from engine.recommenders.lists import best_venues
from engine.recommenders.models.hybrid import Hybrid
from engine.recommenders.personas.documents import document_of
from engine.recommenders.protocol import Forecaster, Recommender
from engine.recommenders.registry import FALLBACK, MODELS
from engine.recommenders.serving.feedback import Event, Feedback, stars_given
from engine.recommenders.serving.leanings import Leanings
from engine.recommenders.serving.likeness import Likeness
from engine.recommenders.serving.updated import updated_list
from engine.recommenders.serving.wishes import Wishes, venues_meeting
from engine.recommenders.visits import UNKNOWN
from engine.source import Source

VARIETY_POOL = 4
"""A varied list is chosen from one this many times as long."""
GROUP_POOL = 20
GROUP_STRATEGIES = {"average": ["average", "lowest"], "least_misery": ["lowest", "average"]}
UNHAPPY_BELOW = 2.5  # stars
_RATED = """
    SELECT user_id, venue_id, rating FROM reviews
    WHERE user_id IN (SELECT unnest($users::VARCHAR[])) AND rating IS NOT NULL ORDER BY date NULLS FIRST, row
"""
_FACTS = "SELECT venue_id, cuisine, price, city FROM venues"
_REVIEWED = """
    SELECT user_id, venue_id, rating FROM reviews ANTI JOIN left_out USING (row)
    WHERE user_id IN (SELECT unnest($users::VARCHAR[])) ORDER BY date NULLS FIRST, row
"""


class Serving:
    """Each model is loaded when it is first asked for, or fitted then if the stage put it off.

    An unknown guest or venue gets a fallback, never an error.
    """

    def __init__(
        self,
        source: Source,
        feedback: Feedback,
        *,
        learned_from: int,
        default_model: str,
        fit_deferred: Callable[[str], Recommender],
    ) -> None:
        self._source, self._feedback, self._learned_from = source, feedback, learned_from
        self._default, self._fit_deferred = default_model, fit_deferred
        self._folder = source.folder_of("recommenders")
        self._loaded: dict[str, Recommender] = {}

    def predict(self, pairs: pd.DataFrame, model: str = "hybrid") -> np.ndarray:
        """(len(pairs),) stars. An unknown guest counts as an average one, and so does an unknown venue."""
        forecaster = self._model(model)
        if not isinstance(forecaster, Forecaster):
            able = ", ".join(name for name in self._fitted if MODELS[name].forecasts_stars) or "none in this analysis"
            raise UserError(f"“{model}” makes lists but forecasts no stars. Models that do: {able}.")
        return forecaster.predict(*self._numbers(pairs))

    def recommend(
        self,
        user_ids: Iterable[str] | str,
        k: int = 10,
        model: str | None = None,
        *,
        variety: float = 0,
        **wishes: Any,
    ) -> pd.DataFrame:
        """Up to `k` venues that are new to each guest: user_id, rank, venue_id, score, basis, fallback.

        `basis` is what a pick rests on: "history", "one review", "unreviewed venue", or "popular". The last is the
        `fallback` for an unknown guest or a model with no more to offer; its score is the share of guests who liked it.
        `variety`, 0 to 1, trades rank for unlike venues. The `wishes` are the fields of `Wishes`.
        """
        _check_length(k)
        if not 0 <= variety <= 1:
            raise UserError(f"Variety runs from 0 to 1, not {variety!r}.")
        ids = as_ids([user_ids] if isinstance(user_ids, str | Integral) else user_ids).unique()
        users, id_map = self._id_map.user_numbers(ids), self._id_map
        models, allowed = (self._model(model or self._default), self._model(FALLBACK)), self._allowed(wishes)
        length, n_visited = k * VARIETY_POOL if variety else k, np.diff(id_map.visited.indptr)[users]
        lists = best_venues(*models, users, id_map.visited, k=length, allowed=allowed)
        for position, history, weights in self._updated(ids):
            updated = updated_list(*models, users[position], history, k=length, allowed=allowed, weights=weights)
            for whole, part in zip(lists, updated, strict=True):
                whole[position] = part[0]
            n_visited[position] = history.nnz
        if variety:
            lists = self._likeness.varied(lists, k, variety)
        found = lists.venues != UNKNOWN
        (guests, places), venues = np.nonzero(found), lists.venues[found]
        marks = {
            "popular": lists.fallback[found],
            "unreviewed venue": self._unreviewed[venues],
            "one review": n_visited[guests] == 1,
        }
        return pd.DataFrame(
            {
                USER_ID: ids[guests].astype("str"),
                "rank": places + 1,
                VENUE_ID: id_map.venues[VENUE_ID].array[venues],
                "score": lists.scores[found],
                "basis": np.select(list(marks.values()), list(marks), "history"),
                "fallback": lists.fallback[found],
            }
        )

    def recommend_group(
        self,
        user_ids: Iterable[str],
        k: int = 10,
        *,
        strategy: str = "average",
        model: str | None = None,
        **wishes: Any,
    ) -> pd.DataFrame:
        """One list for guests who go out together: rank, venue_id, average, lowest, been, lowest_given.

        The members' own lists are pooled and ordered by their "average" stars, or by the lowest ("least_misery"), which
        also leaves out a venue where any of them is unhappy. A member's stars are the latest that they gave, or else
        their forecast. `been` counts those who gave any. Without ratings, a venue is worth 1 / log2(1 + its rank).
        """
        _check_length(k)
        if strategy not in GROUP_STRATEGIES:
            raise UserError(f"A group's strategy is {' or '.join(GROUP_STRATEGIES)}, not {strategy!r}.")
        members = as_ids([user_ids] if isinstance(user_ids, str) else user_ids).unique().astype("str")
        lists = self.recommend(members, max(k, GROUP_POOL), model, **wishes)
        pairs = pd.DataFrame({USER_ID: members}).merge(lists[[VENUE_ID]].drop_duplicates(), how="cross")
        rated = self._stars_given(members)
        given = pd.Series([rated[user].get(venue) for user, venue in pairs.itertuples(index=False)], dtype=float)
        if self.forecaster:
            worth = stars = given.fillna(pd.Series(self.predict(pairs, self.forecaster)))
        else:
            worth, stars = (1 / np.log2(1 + pairs.merge(lists, how="left")["rank"])).fillna(0), given
        venues = pairs[VENUE_ID]
        table = worth.groupby(venues).agg(average="mean", lowest="min")
        table = table.join(given.groupby(venues).agg(been="count", lowest_given="min"))
        if strategy == "least_misery":
            table = table.drop(venues[stars < UNHAPPY_BELOW])
        return _ranked(table.sort_values(GROUP_STRATEGIES[strategy], ascending=False).head(k).reset_index())

    def similar_venues(self, venue_id: str, k: int = 10, **wishes: Any) -> pd.DataFrame:
        """The venues most like this one in kind, dishes and guests: rank, venue_id, score (0 to 1), basis.

        `basis` is "reviews", or "venue facts" for a venue without any, or "popular" for one that is not known at all.
        """
        _check_length(k)
        (venue,) = self._id_map.venue_numbers([venue_id])
        if venue == UNKNOWN:
            scores, basis = self._model(FALLBACK).score(np.array([UNKNOWN]))[0], "popular"
        else:
            scores, basis = self._likeness.to_all(venue), "venue facts" if self._unreviewed[venue] else "reviews"
        table = self._id_map.venues.assign(score=scores, basis=basis)[(scores > 0) & self._allowed(wishes)]
        return _ranked(table.nlargest(k, "score"))

    def newer_history(self, user_id: str) -> tuple[tuple[str, float], ...] | None:
        """The guest's venue ids and stars, if their list rests on more than the models have seen."""
        stars = self._newer_histories([user_id]).get(user_id)
        return None if stars is None else tuple(stars.items())

    @property
    def forecaster(self) -> str | None:
        """The model whose stars are shown beside a list, if there are ratings."""
        return next((name for name in ("hybrid", "bias") if name in self._fitted), None)

    def hybrid_features(self, pairs: pd.DataFrame) -> tuple[Hybrid, np.ndarray]:
        """The hybrid, and the (len(pairs), n_features) values from which it forecasts these pairs."""
        hybrid = cast(Hybrid, self._model("hybrid"))
        return hybrid, hybrid.features(*self._numbers(pairs))

    @cached_property
    def _id_map(self) -> IdMap:
        return IdMap.load(self._folder / "roster").masked(self._source.mask)

    @cached_property
    def _likeness(self) -> Likeness:
        return Likeness.load(self._folder / "likeness")

    @cached_property
    def _unreviewed(self) -> np.ndarray:
        return self._id_map.visited.sum(axis=0) == 0

    @cached_property
    def _added_guests(self) -> set[str]:
        """Those who wrote a review that was added after the models were fitted."""
        sql = "SELECT DISTINCT user_id FROM reviews WHERE row >= $first AND user_id IS NOT NULL"
        return set(self._source.query(sql, first=self._learned_from)[USER_ID])

    def _newer_histories(self, user_ids: Iterable[str]) -> dict[str, dict[str, float]]:
        """Stars by venue id, for those who have given feedback or written a review that the models have not seen."""
        events = self._events()
        reviewed: dict[str, dict[str, float]] = {
            user_id: {} for user_id in user_ids if user_id in events or user_id in self._added_guests
        }
        if reviewed:
            for user_id, venue_id, stars in self._source.query(_REVIEWED, users=list(reviewed)).itertuples(index=False):
                reviewed[user_id][venue_id] = stars
        histories = {user_id: stars_given(events.get(user_id, ()), stars) for user_id, stars in reviewed.items()}
        for user_id in histories.keys() & events.keys():
            for venue_id in Leanings.of(events[user_id]).disliked:
                del histories[user_id][venue_id]
        return histories

    def _events(self) -> dict[str, list[Event]]:
        events: dict[str, list[Event]] = {}
        for event in self._feedback.events():
            events.setdefault(event.user_id, []).append(event)
        return events

    def _stars_given(self, user_ids: pd.Index) -> dict[str, dict[str, float]]:
        """Each guest's latest stars by venue id, from feedback and from reviews, also those that no model has seen."""
        given: dict[str, dict[str, float]] = {user_id: {} for user_id in user_ids}
        for user_id, venue_id, stars in self._source.query(_RATED, users=list(given)).itertuples(index=False):
            given[user_id][venue_id] = stars
        ratings = [event for event in self._feedback.events() if event.kind == "rating"]
        return {user: stars_given((e for e in ratings if e.user_id == user), stars) for user, stars in given.items()}

    def _updated(self, ids: pd.Index) -> Iterator[tuple[int, sparse.csr_array, np.ndarray | None]]:
        """For each guest with a newer history: the position in `ids`, the stars (1, n_venues), and any leanings."""
        events = self._events()
        for user_id, stars in self._newer_histories(ids).items():
            venues, given = self._id_map.venue_numbers(stars), np.array(list(stars.values()), float)
            known = venues != UNKNOWN
            history, weights = document_of(venues[known], given[known], len(self._id_map.venues)), None
            if leanings := Leanings.of(events.get(user_id, [])):
                facts = self._id_map.venues[[VENUE_ID]].merge(self._source.query(_FACTS), how="left")
                weights = leanings.weights(facts, self._likeness.to_all, venues[known])
            yield ids.get_loc(user_id), history, weights

    def _allowed(self, wishes: dict[str, Any]) -> np.ndarray:
        """A mask of the catalogue."""
        venues, wished = self._id_map.venues[VENUE_ID], Wishes(**wishes)
        return venues.isin(venues_meeting(self._source, wished)).to_numpy() if wishes else self._active

    @cached_property
    def _active(self) -> np.ndarray:
        return ~self._id_map.venues[VENUE_ID].isin(inactive(self._source)).to_numpy()

    @cached_property
    def _fitted(self) -> list[str]:
        return self._source.table("models")["model"].tolist() + self._deferred

    @cached_property
    def _deferred(self) -> list[str]:
        return self._source.table("deferred_models")["model"].tolist() if self._source.has("deferred_models") else []

    def _model(self, name: str) -> Recommender:
        if name not in self._fitted:
            raise UserError(f"This analysis has no model “{name}”. It has: {', '.join(self._fitted)}.")
        if name not in self._loaded and name in self._deferred:
            self._loaded[name] = self._fit_deferred(name)
        if name not in self._loaded:
            try:
                self._loaded[name] = MODELS[name].model.load(self._folder / name)
            except (OSError, ValueError, EOFError) as error:
                raise UserError(f"The model “{name}” is missing or damaged: {self._folder / name}") from error
        return self._loaded[name]

    def _numbers(self, pairs: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        if not isinstance(pairs, pd.DataFrame) or not {USER_ID, VENUE_ID} <= set(pairs.columns):
            raise UserError(f"The pairs must be a DataFrame with the columns {USER_ID} and {VENUE_ID}.")
        return self._id_map.user_numbers(pairs[USER_ID]), self._id_map.venue_numbers(pairs[VENUE_ID])


def _check_length(k: int) -> None:
    if not isinstance(k, Integral) or k < 1:
        raise UserError(f"The length of a list must be a whole number, 1 or more, not {k!r}.")


def _ranked(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="rank")).reset_index()

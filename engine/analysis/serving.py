"""Forecasts, lists and explanations from an analysis' fitted models."""

from collections.abc import Iterable
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, cast

import numpy as np
import pandas as pd

from engine.columns import USER_ID, VENUE_ID
from engine.errors import UserError
from engine.explain.values import Attribution, shap_values
from engine.insights.explanations import feature_names
from engine.insights.recommenders import default_list_model, fitted_models
from engine.insights.source import Source
from engine.recommenders.hybrid import Hybrid
from engine.recommenders.lists import best_venues
from engine.recommenders.protocol import Forecaster, Recommender
from engine.recommenders.registry import FALLBACK, MODELS
from engine.recommenders.roster import Roster, as_ids
from engine.recommenders.visits import UNKNOWN

if TYPE_CHECKING:
    import shap


class Serving:
    """Each model is loaded when it is first asked for. An unknown guest or venue gets a fallback, never an error."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._folder = source.folder_of("recommenders")
        self._loaded: dict[str, Recommender] = {}

    def predict(self, pairs: pd.DataFrame, model: str = "hybrid") -> np.ndarray:
        """(len(pairs),) stars. An unknown guest counts as an average one, and so does an unknown venue."""
        forecaster = self._model(model)
        if not isinstance(forecaster, Forecaster):
            able = ", ".join(name for name in self._fitted if MODELS[name].forecasts_stars) or "none in this analysis"
            raise UserError(f"“{model}” makes lists but forecasts no stars. Models that do: {able}.")
        return forecaster.predict(*self._numbers(pairs))

    def recommend(self, user_ids: Iterable[str] | str, k: int = 10, model: str | None = None) -> pd.DataFrame:
        """Up to `k` venues for each guest, none that they have reviewed: user_id, rank, venue_id, score, fallback.

        `fallback` marks a pick that is merely popular, because the guest is unknown or the model had no more to offer.
        Its score is then the share of guests who liked the venue.
        """
        if not isinstance(k, Integral) or k < 1:
            raise UserError(f"The length of a list must be a whole number, 1 or more, not {k!r}.")
        ids = as_ids([user_ids] if isinstance(user_ids, str | Integral) else user_ids).unique()
        chosen = self._model(model or self._default)
        lists = best_venues(chosen, self._model(FALLBACK), self._roster.user_numbers(ids), self._roster.visited, k=k)
        found = lists.venues != UNKNOWN
        guests, places = np.nonzero(found)
        return pd.DataFrame(
            {
                USER_ID: ids[guests].astype("str"),
                "rank": places + 1,
                VENUE_ID: self._roster.venues[VENUE_ID].array[lists.venues[found]],
                "score": lists.scores[found],
                "fallback": lists.fallback[found],
            }
        )

    def attribute(self, pairs: pd.DataFrame) -> Attribution:
        """What `explain` returns, as plain arrays, for callers that would rather not import shap."""
        hybrid = cast(Hybrid, self._model("hybrid"))
        return shap_values(hybrid, hybrid.features(*self._numbers(pairs)))

    def explain(self, pairs: pd.DataFrame) -> "shap.Explanation":
        """SHAP values of the hybrid's forecasts. With the base value, each row adds up to `predict(pairs)`."""
        import shap

        attribution = self.attribute(pairs)
        return shap.Explanation(
            values=attribution.effects,
            base_values=np.full(len(pairs), attribution.base),
            data=attribution.values,
            feature_names=list(feature_names(self._source, attribution.features).values()),
        )

    @cached_property
    def _roster(self) -> Roster:
        return Roster.load(self._folder / "roster")

    @cached_property
    def _fitted(self) -> list[str]:
        return fitted_models(self._source)

    @cached_property
    def _default(self) -> str:
        return default_list_model(self._source)

    def _model(self, name: str) -> Recommender:
        if name not in self._fitted:
            raise UserError(f"This analysis has no model “{name}”. It has: {', '.join(self._fitted)}.")
        if name not in self._loaded:
            try:
                self._loaded[name] = MODELS[name].model.load(self._folder / name)
            except (OSError, ValueError, EOFError) as error:
                raise UserError(f"The model “{name}” is missing or damaged: {self._folder / name}") from error
        return self._loaded[name]

    def _numbers(self, pairs: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        if not isinstance(pairs, pd.DataFrame) or not {USER_ID, VENUE_ID} <= set(pairs.columns):
            raise UserError(f"The pairs must be a DataFrame with the columns {USER_ID} and {VENUE_ID}.")
        return self._roster.user_numbers(pairs[USER_ID]), self._roster.venue_numbers(pairs[VENUE_ID])

"""Explains the stars that the hybrid forecasts for a guest at a venue."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pandas as pd

from engine.columns import USER_ID, VENUE_ID
from engine.explain.explainer import Case, Changes, Explained, changed
from engine.explain.segments import Segment
from engine.explain.values import shap_values
from engine.recommenders.id_map import IdMap
from engine.recommenders.models.hybrid import Hybrid
from engine.source import Source


@dataclass(frozen=True)
class ForecastExplainer:
    """Effects are in stars, from the typical forecast. A case is `visited` if the guest has reviewed the venue.

    One case also has its `uncut` forecast, which may lie past the end of the scale.
    """

    table: ClassVar[str] = "shap_values"

    source: Source
    model: Hybrid
    id_map: IdMap

    def explain(self, case: Case, changes: Changes) -> Explained:
        one = self._explained(self._cases([case.user_id], [case.venue_id]), changes)
        return replace(one, cases=one.cases.assign(uncut=self.model.output(one.values.to_numpy(np.float32))))

    def outputs(self, values: np.ndarray) -> np.ndarray:
        return np.clip(self.model.output(values), *self.model.scale)

    def sample(self, segment: Segment, size: int, *, seed: int) -> Explained:
        """Guests at venues that they have not reviewed, each drawn in proportion to their reviews.

        These are the forecasts that the model is asked for. In a past visit the profiles would hold its own rating.
        """
        guests = replace(segment, venue_ids=()).reviews(self.source, 2 * size, seed=seed)[USER_ID].dropna()
        venues = replace(segment, persona=None).reviews(self.source, 2 * size, seed=seed + 1)[VENUE_ID]
        rng, draws = np.random.default_rng(seed), 2 * size if len(guests) and len(venues) else 0
        cases = self._cases(*(rng.choice(ids.to_numpy(object), draws).tolist() for ids in (guests, venues)))
        return self._explained(cases[~cases["visited"]].drop_duplicates().head(size), {})

    def _cases(self, user_ids: list[str | None], venue_ids: list[str | None]) -> pd.DataFrame:
        cases = pd.DataFrame({USER_ID: user_ids, VENUE_ID: venue_ids}, dtype="str")
        users, venues = self._numbers(cases)
        return cases.assign(visited=(venues >= 0) & (self.id_map.visited[users, venues] > 0) if len(cases) else False)

    def _explained(self, cases: pd.DataFrame, changes: Changes) -> Explained:
        values = changed(self.model, self.model.features(*self._numbers(cases)), changes)
        return Explained.of(cases, shap_values(self.model, values))

    def _numbers(self, cases: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        return self.id_map.user_numbers(cases[USER_ID]), self.id_map.venue_numbers(cases[VENUE_ID])

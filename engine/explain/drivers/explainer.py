"""Explains the stars that the drivers model reads from a review."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from engine.columns import RATING, ROW, VENUE_ID
from engine.errors import UserError
from engine.explain.drivers.model import Drivers
from engine.explain.explainer import Case, Changes, Explained, changed
from engine.explain.segments import Segment
from engine.explain.values import attribute
from engine.source import Source


@dataclass(frozen=True)
class DriversExplainer:
    """Effects are in stars, from the typical review. A case also has the `rating` that the guest gave."""

    table: ClassVar[str] = "driver_shap"

    source: Source
    model: Drivers

    def explain(self, case: Case, changes: Changes) -> Explained:
        explained = self._explained([case.row], changes)
        if not len(explained):
            raise UserError("Only a review that has words, and that the screening kept, can be explained.")
        return explained

    def outputs(self, values: np.ndarray) -> np.ndarray:
        return self.model.output(values)

    def sample(self, segment: Segment, size: int, *, seed: int) -> Explained:
        rows = segment.reviews(self.source, size, seed=seed, having="driver_features")[ROW]
        return self._explained(rows.tolist(), {})

    def _explained(self, rows: list[int | None], changes: Changes) -> Explained:
        found = self.source.query(
            """
            FROM (SELECT row, venue_id, rating FROM reviews) JOIN driver_features USING (row)
            WHERE row IN (SELECT unnest($rows::INT[])) ORDER BY hash(row)
            """,
            rows=rows,
        )
        values = changed(self.model, found[self.model.columns].to_numpy(np.float32), changes)
        return Explained.of(found[[ROW, VENUE_ID, RATING]], attribute(self.model, values))

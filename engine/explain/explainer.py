"""What the forecast, the ranker and the drivers have in common, so that each view of them is written once."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Protocol, Self

import numpy as np
import pandas as pd

from engine.columns import ROW, USER_ID, VENUE_ID
from engine.explain.segments import Segment
from engine.explain.values import Attribution
from engine.recommenders.models.boosted import Boosted
from engine.recommenders.serving.wishes import Wishes

SAMPLE = 1_500
"""The cases that a stage stores, to stand for all."""

Changes = Mapping[str, float]
"""Values to put in place of a case's own, by feature."""


@dataclass(frozen=True)
class Case:
    """A guest and a venue, or for the drivers a review's `row`. A guest without an id is a newcomer.

    `history`, pairs of a venue id and stars, stands in for the guest's stored visits after feedback or added reviews.
    A case is of the list that meets the `wishes`, or if `tested` of the list from the fit without the held-out reviews.
    """

    user_id: str | None = None
    venue_id: str | None = None
    row: int | None = None
    history: tuple[tuple[str, float], ...] | None = None
    wishes: Wishes = Wishes()  # noqa: RUF009 (frozen)
    tested: bool = False


@dataclass(frozen=True)
class Explained:
    """The frames have a row per case. `values` and `effects` have a column per feature.

    `cases` holds the fields of `Case` that apply, and whatever else the model can tell of each.
    """

    cases: pd.DataFrame
    values: pd.DataFrame
    effects: pd.DataFrame
    base: float

    @classmethod
    def of(cls, cases: pd.DataFrame, found: Attribution) -> Self:
        values, effects = (pd.DataFrame(part, columns=found.features) for part in (found.values, found.effects))
        return cls(cases.reset_index(drop=True), values, effects, found.base)

    @classmethod
    def from_table(cls, table: pd.DataFrame) -> Self:
        features = table["feature"].unique().tolist()
        width = max(len(features), 1)
        values, effects = (
            table[part].to_numpy().reshape(len(table) // width, len(features)) for part in ("value", "effect")
        )
        cases = table[::width].drop(columns=["feature", "value", "effect", "base"])
        return cls.of(cases, Attribution(features, values, effects, float(table["base"].max())))

    def to_table(self) -> pd.DataFrame:
        """A line per case and feature: the case's columns, then feature, value, effect and base."""
        lines = self.cases.loc[self.cases.index.repeat(self.values.shape[1])]
        return lines.reset_index(drop=True).assign(
            feature=pd.array(np.tile(self.values.columns, len(self)), "str"),
            value=self.values.to_numpy(np.float32).ravel(),
            effect=self.effects.to_numpy(np.float32).ravel(),
            base=self.base,
        )

    def __len__(self) -> int:
        return len(self.cases)

    @property
    def outputs(self) -> pd.Series:
        return self.base + self.effects.sum(axis=1)

    def case(self, position: int) -> Case:
        fields = self.cases.iloc[[position]].filter([USER_ID, VENUE_ID, ROW])
        return Case(**fields.to_dict("records")[0])


class Explainer(Protocol):
    """One fitted model. `table` names its stored sample."""

    table: ClassVar[str]

    @property
    def model(self) -> Boosted: ...

    def explain(self, case: Case, changes: Changes) -> Explained:
        """One case. Raises `UserError` if the model has nothing to say of it."""

    def outputs(self, values: np.ndarray) -> np.ndarray:
        """(n_cases,) from `values` (n_cases, n_features), in the unit of the effects, but not from their base."""

    def sample(self, segment: Segment, size: int, *, seed: int) -> Explained:
        """Up to `size` cases, such as the model meets in use."""


def changed(model: Boosted, values: np.ndarray, changes: Changes) -> np.ndarray:
    """A copy of `values` (n_cases, n_features) with the changes made."""
    values, columns = values.copy(), model.columns.tolist()
    for feature, value in changes.items():
        values[:, columns.index(feature)] = value
    return values

"""SHAP values of the drivers, the forecast and the ranker, under readable names."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from engine.explain.explainer import Case, Changes, Explained
from engine.explain.labels import label_features, topic_names
from engine.explain.names import name_features
from engine.explain.registry import TABLES, ModelName, explainer
from engine.explain.segments import EVERYONE, Segment
from engine.explain.values import interactions, shap_values
from engine.recommenders.models.hybrid import Hybrid
from engine.source import Source

if TYPE_CHECKING:
    import shap

SEGMENT_SAMPLE = 600
INTERACTION_SAMPLE = 400
WEAKEST_INTERACTION = 1e-5  # anything less is rounding


@dataclass(frozen=True)
class Named(Explained):
    """Explained cases with the `labels` of `label_features`. A level is one of its columns: name or group."""

    labels: pd.DataFrame

    def summed(self, level: str) -> pd.DataFrame:
        """The effects, with a column per name or per group."""
        line, names = pd.factorize(self.labels[level])
        return pd.DataFrame(self.effects.to_numpy(float) @ np.eye(len(names))[line], columns=names)

    @cached_property
    def keys(self) -> pd.Series:
        """By name, the feature that gives the line its value. The embeddings have none."""
        leading = self.labels[self.labels["leads"].astype(bool)]
        return pd.Series(leading.index, index=leading["name"].to_numpy())

    def shown(self, name: str, values: Any) -> Any:
        """A line's values in their natural unit."""
        return np.expm1(values) if self.labels["logged"][self.keys[name]] else values


class Partner(NamedTuple):
    """A feature that interacts with another. `strength` is the mean size of that, as a share of the other's effect."""

    name: str
    strength: float


def shap_explanation(source: Source, hybrid: Hybrid, values: np.ndarray) -> "shap.Explanation":
    """The hybrid's forecasts from these feature values, in the shap library's own form."""
    import shap

    attribution = shap_values(hybrid, values)
    return shap.Explanation(
        values=attribution.effects,
        base_values=np.full(len(values), attribution.base),
        data=attribution.values,
        feature_names=list(name_features(attribution.features, topic_names(source)).values()),
    )


def explained_models(source: Source) -> list[ModelName]:
    return [model for model, table in TABLES.items() if source.has(table)]


def explain_many(source: Source, model: ModelName, segment: Segment = EVERYONE) -> Named:
    """The stored sample, or one drawn afresh from the segment, so that a small venue has cases enough."""
    if segment:
        return _named(source, model, explainer(source, model).sample(segment, SEGMENT_SAMPLE, seed=0))
    return _named(source, model, Explained.from_table(source.table(TABLES[model])))


def explain_one(source: Source, model: ModelName, case: Case, changes: Changes | None = None) -> Named:
    return _named(source, model, explainer(source, model, tested=case.tested).explain(case, changes or {}))


def strongest_partner(source: Source, model: ModelName, segment: Segment, name: str) -> Partner | None:
    """The feature that interacts most with this one in the segment, if any does."""
    sample = explain_many(source, model, segment)
    values, line = sample.values.to_numpy(np.float32)[:INTERACTION_SAMPLE], (sample.labels["name"] == name).to_numpy()
    moves = pd.DataFrame(interactions(explainer(source, model).model, values, line, seed=0))
    varying = sample.keys.index[sample.values[sample.keys].nunique() > 1]
    sizes = replace(sample, effects=moves).summed("name")[varying].abs().mean()
    if not sizes.max() > WEAKEST_INTERACTION:
        return None
    return Partner(str(sizes.idxmax()), sizes.max() / max(sample.summed("name")[name].abs().mean(), sizes.max()))


def _named(source: Source, model: ModelName, found: Explained) -> Named:
    labels = label_features(source, model, found.values.columns.tolist())
    return Named(found.cases, found.values, found.effects, found.base, labels)

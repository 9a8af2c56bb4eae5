"""What the Explanations page shows: SHAP values under readable names."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from engine.explain.names import group_name, name_features
from engine.explain.values import Attribution
from engine.insights.source import Source
from engine.recommenders.features.keys import topic_subject


def feature_names(source: Source, keys: Iterable[str]) -> dict[str, str]:
    """A readable name for each feature, with the topics as the analyst now calls them."""
    groups = []
    if source.has("topics"):
        from engine.insights.topics import topic_groups

        groups = topic_groups(source)
    return name_features(keys, {topic_subject(group.topics): group.name for group in groups})


def feature_importance(source: Source) -> pd.DataFrame:
    """Every feature, weightiest first: feature, name, group, `importance` (mean absolute effect, in stars), `visits`,
    and `direction`, the correlation of its value with its effect."""
    table = source.query(
        """
        SELECT feature, avg(abs(effect)) AS importance, corr(value, effect) AS direction, count(*) AS visits
        FROM shap_values GROUP BY feature ORDER BY feature
        """
    )
    return _named(source, table).sort_values("importance", ascending=False, kind="stable", ignore_index=True)


def group_importance(source: Source) -> pd.DataFrame:
    """Every group, weightiest first: group, `features`, and `importance`, the mean size of its summed effect.

    Summing first keeps a group of many small features that cancel out from looking weighty.
    """
    effects = source.query("SELECT row, feature, effect FROM shap_values").pivot(
        index="row", columns="feature", values="effect"
    )
    by_group = effects.T.groupby(group_name)
    table = pd.DataFrame({"importance": by_group.sum().abs().mean(axis=1), "features": by_group.size()})
    return table.rename_axis("group").sort_values("importance", ascending=False).reset_index()


def feature_effects(source: Source, features: Sequence[str], *, limit: int = 2_000) -> pd.DataFrame:
    """Up to `limit` visits a feature: feature, row, venue, value, effect, and `level`, the value's rank (0-1)."""
    table = source.query(
        """
        SELECT feature, row, venues.name AS venue, value, effect
        FROM shap_values JOIN reviews USING (row) JOIN venues USING (venue_id)
        WHERE list_contains($features, feature)
        QUALIFY row_number() OVER (PARTITION BY feature ORDER BY hash(row)) <= $most ORDER BY feature, row
        """,
        features=list(features),
        most=limit,
    )
    return table.assign(level=table.groupby("feature")["value"].rank(pct=True))


def effect_curve(effects: pd.DataFrame, *, steps: int = 12) -> pd.DataFrame:
    """The mean value and effect in up to `steps` equally full bands of one feature's `feature_effects`."""
    return effects.groupby(np.ceil(effects["level"] * steps))[["value", "effect"]].mean()


def forecast_steps(source: Source, attribution: Attribution, *, shown: int = 9) -> pd.DataFrame:
    """The first pair's largest effects, then the rest as one row without a `group`: name, group, level, effect.

    `level` is "high", "low" or "typical": where the feature's value lies among those of the explained sample.
    """
    table = pd.DataFrame(
        {"feature": attribution.features, "value": attribution.values[0], "effect": attribution.effects[0]}
    )
    usual = source.query(
        """
        SELECT feature, quantile_cont(value, 0.4) AS low, quantile_cont(value, 0.6) AS high
        FROM shap_values GROUP BY feature
        """
    )
    table = _named(source, table.sort_values("feature")).merge(usual, on="feature", how="left")
    levels = [table["value"] > table["high"], table["value"] < table["low"], table["value"].isna()]
    table["level"] = np.select(levels, ["high", "low", "unknown"], "typical")
    table = table.sort_values("effect", key=abs, ascending=False)[["name", "group", "level", "effect"]]
    rest = table.iloc[shown:]
    others = pd.DataFrame({"name": [f"{len(rest)} smaller effects"], "effect": [rest["effect"].sum()]})
    return pd.concat([table.head(shown), others.head(len(rest))], ignore_index=True)


def _named(source: Source, table: pd.DataFrame) -> pd.DataFrame:
    names = feature_names(source, table["feature"])
    return table.assign(name=table["feature"].map(names), group=table["feature"].map(group_name))

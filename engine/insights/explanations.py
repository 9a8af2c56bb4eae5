"""What the Explanations page shows: SHAP values under readable names."""

from collections.abc import Iterable

from engine.explain.names import name_features
from engine.insights.source import Source
from engine.recommenders.features.keys import topic_subject


def feature_names(source: Source, keys: Iterable[str]) -> dict[str, str]:
    """A readable name for each feature, with the topics as the analyst now calls them."""
    groups = []
    if source.has("topics"):
        from engine.insights.topics import topic_groups

        groups = topic_groups(source)
    return name_features(keys, {topic_subject(group.topics): group.name for group in groups})

"""Names of the hybrid's features that a manager can read."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from engine.recommenders.features.keys import Feature
from engine.resources import read_toml

_WORDS = read_toml(Path(__file__).with_name("names.toml"))
GROUP_NAMES: dict[str, str] = _WORDS["groups"]


def name_features(keys: Iterable[str], topic_names: Mapping[str, str]) -> dict[str, str]:
    """A distinct name for each key. `topic_names` maps a topic feature's subject, such as "3+5", to its name."""
    names, taken = {}, Counter[str]()
    for key in keys:
        name = _name(Feature.parse(key), topic_names)
        taken[name] += 1
        names[key] = name if taken[name] == 1 else f"{name} ({taken[name]})"
    return names


def group_name(key: str) -> str:
    return GROUP_NAMES[Feature.parse(key).group]


def _name(feature: Feature, topic_names: Mapping[str, str]) -> str:
    if feature.kind == "topic":
        subject = _mid_sentence(topic_names.get(feature.subject, f"topic {feature.subject}"))
    else:
        subject = _WORDS["subjects"].get(feature.subject, _mid_sentence(feature.subject.replace("_", " ")))
    pattern = _WORDS["features"].get(feature.key) or _WORDS["features"][f"{feature.side}:{feature.kind}"]
    return f"{_WORDS['sides'][feature.side]}: {pattern.format(subject)}"


def _mid_sentence(name: str) -> str:
    """Lowers "Long waits", but leaves "BBQ" and "Sunday Brunch" as they were typed."""
    return name.lower() if name[1:] == name[1:].lower() else name

"""Names of the hybrid's features that a manager can read."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from engine.reader.points import POINTS
from engine.recommenders.features.keys import Feature
from engine.resources import read_toml

_WORDS = read_toml(Path(__file__).with_name("names.toml"))
GROUP_NAMES: dict[str, str] = _WORDS["groups"]
FAMILIES: dict[str, str] = {group: family for family, groups in _WORDS["families"].items() for group in groups}
EMBEDDINGS: str = _WORDS["embeddings"]


def name_features(keys: Iterable[str], topic_names: Mapping[str, str]) -> dict[str, str]:
    """A distinct name for each key. `topic_names` maps a topic feature's subject, such as "3+5", to its name."""
    keys = list(keys)
    return dict(zip(keys, distinct(_name(Feature.parse(key), topic_names) for key in keys), strict=True))


def distinct(names: Iterable[str]) -> Iterator[str]:
    """The names, with a number after any that has come before."""
    taken = Counter[str]()
    for name in names:
        taken[name] += 1
        yield name if taken[name] == 1 else f"{name} ({taken[name]})"


def is_embedding(key: str) -> bool:
    """Whether the feature is one dimension of a guest's or a venue's embedding."""
    feature = Feature.parse(key)
    return feature.kind == "embedding" and feature.side != "pair"


def group_name(key: str) -> str:
    return GROUP_NAMES[Feature.parse(key).group]


def _name(feature: Feature, topic_names: Mapping[str, str]) -> str:
    if feature.kind == "topic":
        subject = _mid_sentence(topic_names.get(feature.subject, f"topic {feature.subject}"))
    elif feature.kind == "point" and feature.subject in POINTS:
        subject = _mid_sentence(POINTS[feature.subject].label)
    else:
        subject = _WORDS["subjects"].get(feature.subject, _mid_sentence(feature.subject.replace("_", " ")))
    pattern = _WORDS["features"].get(feature.key) or _WORDS["features"][f"{feature.side}:{feature.kind}"]
    return f"{_WORDS['sides'][feature.side]}: {pattern.format(subject)}"


def _mid_sentence(name: str) -> str:
    """Lowers "Long waits", but leaves "BBQ" and "Sunday Brunch" as they were typed."""
    return name.lower() if name[1:] == name[1:].lower() else name

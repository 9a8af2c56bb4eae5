"""How each model's features are shown: the named lines and the groups that they are summed into."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from engine.explain.drivers.features import GUEST, KINDS, OTHER_GROUPS, REMARKS, TOPICS, group_of, kind_of
from engine.explain.names import EMBEDDINGS, FAMILIES, distinct, group_name, is_embedding, name_features
from engine.explain.registry import ModelName
from engine.reader.points import POINTS
from engine.recommenders.features.keys import topic_subject
from engine.resources import read_toml
from engine.source import Source
from engine.topics.groups import topic_groups


class Label(NamedTuple):
    """Features with one `name` are one line. The one that `leads` it gives its value, which may be `logged`.

    The value of a `point` is 0 in a review that does not make it.
    """

    name: str
    group: str
    leads: bool = True
    logged: bool = False
    point: bool = False


HIDDEN = "Hidden themes"
_RANKER = read_toml(Path(__file__).with_name("ranker_names.toml"))
RANKER_LABELS = {
    key: Label(name, group, key == keys[0], key in _RANKER["logarithms"])
    for group, lines in _RANKER["groups"].items()
    for name, keys in lines.items()
    for key in keys
}


def label_features(source: Source, model: ModelName, keys: Sequence[str]) -> pd.DataFrame:
    """Indexed by key: the fields of `Label`, and the group's `family`: collaborative, direct or none."""
    labels = {"drivers": _of_drivers, "hybrid": _of_hybrid, "ranker": _of_ranker}[model](source, keys)
    table = pd.DataFrame(labels, index=list(keys), columns=Label._fields)
    return table.assign(family=table["group"].map(FAMILIES))


def topic_names(source: Source) -> dict[str, str]:
    """The topics as the analyst now calls them, by a topic feature's subject, such as "3+5"."""
    groups = topic_groups(source) if source.has("topics") else []
    return {topic_subject(group.topics): group.name for group in groups}


def _of_hybrid(source: Source, keys: Sequence[str]) -> list[Label]:
    """An embedding's dimensions mean nothing apart, so they are one line, without a value."""
    return [
        Label(EMBEDDINGS, group_name(key), leads=False) if is_embedding(key) else Label(name, group_name(key))
        for key, name in name_features(keys, topic_names(source)).items()
    ]


def _of_ranker(source: Source, keys: Sequence[str]) -> list[Label]:
    labels = [RANKER_LABELS.get(key, Label(key.replace("_", " ").capitalize(), "Other")) for key in keys]
    if source.query("SELECT count(latitude) FROM venues").iloc[0, 0]:
        return labels
    otherwise = RANKER_LABELS[_RANKER["located"]["otherwise"]]._replace(leads=False)
    return [otherwise if label.group == _RANKER["located"]["group"] else label for label in labels]


def _of_drivers(source: Source, keys: Sequence[str]) -> list[Label]:
    groups, topics = dict(source.query("SELECT theme, label FROM themes").values) | OTHER_GROUPS, topic_names(source)
    last_remark = next((key for key in reversed(keys) if group_of(key) == REMARKS), "")
    labels = [_of_driver(key, groups, topics, last_remark) for key in keys]
    names = distinct(label.name for label in labels if label.leads)
    return [label._replace(name=next(names)) if label.leads else label for label in labels]


def _of_driver(key: str, groups: Mapping[str, str], topics: Mapping[str, str], last_remark: str) -> Label:
    group, kind = group_of(key), kind_of(key)
    title = groups.get(group, group.capitalize())
    if group == REMARKS:  # one line, whose value is the last of its features
        return Label(title, title, leads=key == last_remark)
    if kind in POINTS and group not in groups:
        return Label(HIDDEN, OTHER_GROUPS[REMARKS], leads=False)
    if kind in POINTS:
        return Label(POINTS[kind].label, title, point=True)
    if group == TOPICS:
        return Label(f"Topic: {topics.get(kind, kind)}", title)
    return Label(f"{'Guest' if group == GUEST else title}: {KINDS[kind][1]}", title)

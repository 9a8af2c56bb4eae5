"""The topics as the analyst has named and merged them."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from engine.source import Source
from engine.topics import edits
from engine.topics.edits import Words
from engine.topics.labels import joined

LEADING_WORDS = 20


@dataclass(frozen=True)
class TopicGroup:
    """One topic, or several that the analyst merged."""

    name: str
    topics: tuple[int, ...]
    in_recommender: bool

    @property
    def number(self) -> int:
        return self.topics[0]


class StrayEdit(NamedTuple):
    """An edit whose topic did not survive a refit."""

    kind: str
    key: str
    description: str
    words: list[str]
    closest: int


def topic_groups(source: Source) -> list[TopicGroup]:
    """Every topic is in one group, and no two groups have the same name."""
    words, typed, uses = leading_words(source), source.edits.get(edits.NAME), source.edits.get(edits.USE)
    names = dict(source.table("topics")[["topic", "name"]].itertuples(index=False))
    names |= {topic: typed[key]["name"] for topic, key in edits.follow(typed, words).items()}
    use_of = {topic: uses[key] for topic, key in edits.follow(uses, words).items()}

    members: dict[str, list[int]] = {}
    for topic in sorted(names):
        members.setdefault(use_of.get(topic, {}).get("group") or str(topic), []).append(topic)
    groups: list[TopicGroup] = []
    for group, topics in members.items():
        own = typed.get(edits.group_key(group)) if len(topics) > 1 else None
        name = own["name"] if own else joined([names[topic] for topic in topics])
        while any(name == earlier.name for earlier in groups):
            name = f"{name} ({topics[0]})"
        used = any(use_of.get(topic, {}).get("in_recommender", True) for topic in topics)
        groups.append(TopicGroup(name, tuple(topics), used))
    return groups


def leading_words(source: Source) -> dict[int, Words]:
    """What identifies each topic: its most probable words."""
    words: dict[int, dict[str, float]] = {}
    listed = source.table("topic_words").groupby("topic").head(LEADING_WORDS)
    for topic, word, probability in listed[["topic", "word", "probability"]].itertuples(index=False):
        words.setdefault(topic, {})[word] = float(f"{probability:.3g}")
    return {**words}


def stray_edits(source: Source) -> list[StrayEdit]:
    topics, strays = leading_words(source), []
    for kind in (edits.NAME, edits.USE):
        stored = source.edits.get(kind)
        followed = edits.follow(stored, topics).values()
        for key, edit in stored.items():
            if "words" in edit and key not in followed:
                closest = max((edits.likeness(edit["words"], words), topic) for topic, words in topics.items())[1]
                strays.append(StrayEdit(kind, key, _described(edit), list(edit["words"])[:6], closest))
    return strays


def _described(edit: dict[str, object]) -> str:
    if "name" in edit:
        return f"Named “{edit['name']}”"
    parts = ["merged with another topic"] * bool(edit["group"])
    return " and ".join(parts + ["left out of the recommender"] * (not edit["in_recommender"])).capitalize()


def size_search(source: Source) -> pd.DataFrame:
    """The measures of each number of topics that the search tried."""
    return source.table("topic_search")

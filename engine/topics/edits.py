"""The analyst's names, merges and leave-outs, and how they find their topics again after a refit.

An edit is stored with the leading words of its topic, never with the topic's number. It applies to the topic whose
words are closest; when none is close enough, it waits for review.
"""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from engine.errors import UserError

NAME, USE = "topic_name", "topic_use"  # kinds of edit: a name changes no result, a use changes the recommenders
MIN_LIKENESS = 0.6
MAX_NAME_LENGTH = 60

Words = Mapping[str, float]  # a topic's leading words and their probabilities


class EditStore(Protocol):
    def get(self, kind: str) -> dict[str, Any]: ...

    def set(self, kind: str, key: str, value: object) -> None: ...

    def remove(self, kind: str, key: str) -> None: ...


def likeness(one: Words, other: Words) -> float:
    """The Bhattacharyya coefficient of two topics' leading words: 1 if identical, 0 if they share none."""
    shared = sum(math.sqrt(weight * other.get(word, 0)) for word, weight in one.items())
    return shared / math.sqrt(sum(one.values()) * sum(other.values()))


def follow(edits: Mapping[str, Any], topics: Mapping[int, Words]) -> dict[int, str]:
    """The key of the edit that applies to each topic. The closest pairs go first, and neither side is used twice."""
    pairs = sorted(
        (-likeness(edit["words"], words), topic, key)
        for key, edit in edits.items()
        if "words" in edit
        for topic, words in topics.items()
    )
    followed: dict[int, str] = {}
    for distance, topic, key in pairs:
        if -distance >= MIN_LIKENESS and topic not in followed and key not in followed.values():
            followed[topic] = key
    return followed


def group_key(group: str) -> str:
    """The key of a merged group's own name, which is not a name of any of its topics."""
    return f"group {group}"


@dataclass(frozen=True)
class TopicEditor:
    """Changes the edits of the current `topics`. Methods take the numbers of all the topics in a group."""

    store: EditStore
    topics: Mapping[int, Words]

    def rename(self, members: tuple[int, ...], name: str) -> None:
        """An empty name brings the automatic one back."""
        name = " ".join(name.split())
        if len(name) > MAX_NAME_LENGTH:
            raise UserError(f"A topic's name may have up to {MAX_NAME_LENGTH} characters.")
        if len(members) == 1:
            self._replace(NAME, members[0], {"name": name} if name else None)
        elif name:
            self.store.set(NAME, group_key(self._use(members[0])["group"]), {"name": name})
        else:
            self.store.remove(NAME, group_key(self._use(members[0])["group"]))

    def merge(self, members: tuple[int, ...]) -> None:
        """The merged topic feeds the recommender if any of its parts did."""
        used = any(self._use(topic)["in_recommender"] for topic in members)
        group = _key([self.topics[topic] for topic in sorted(members)])
        for topic in members:
            self._change_use(topic, group=group, in_recommender=used)

    def split(self, members: tuple[int, ...]) -> None:
        for topic in members:
            self._change_use(topic, group=None)

    def use_in_recommender(self, members: tuple[int, ...], used: bool) -> None:
        for topic in members:
            self._change_use(topic, in_recommender=used)

    def settle(self, kind: str, key: str, topic: int | None) -> None:
        """Give an edit that waits for review to `topic`, or discard it."""
        edit = self.store.get(kind).get(key)
        self.store.remove(kind, key)
        if edit and topic is not None:
            self._replace(kind, topic, edit)

    def _use(self, topic: int) -> dict[str, Any]:
        edits = self.store.get(USE)
        key = follow(edits, self.topics).get(topic)
        return edits[key] if key else {"group": None, "in_recommender": True}

    def _change_use(self, topic: int, **changes: object) -> None:
        use = self._use(topic) | changes
        self._replace(USE, topic, use if use["group"] or not use["in_recommender"] else None)

    def _replace(self, kind: str, topic: int, edit: dict[str, Any] | None) -> None:
        old, key = follow(self.store.get(kind), self.topics).get(topic), _key(self.topics[topic])
        if edit:
            self.store.set(kind, key, edit | {"words": dict(self.topics[topic])})
        if old and (old != key or not edit):
            self.store.remove(kind, old)


def _key(words: object) -> str:
    return hashlib.sha256(json.dumps(words, sort_keys=True).encode()).hexdigest()[:12]

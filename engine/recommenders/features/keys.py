"""A feature's column name says whose it is, its kind and its subject, as in "venue:topic:3"."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, Self

FeatureGroup = Literal["ratings", "embeddings", "direct", "personality", "dishes", "topics", "themes"]
GROUP_OF_KIND: dict[str, FeatureGroup] = {
    "stars": "ratings",
    "factors": "ratings",
    "embedding": "embeddings",
    "fact": "direct",
    "sub_rating": "direct",
    "length": "direct",
    "peers": "direct",
    "similar": "direct",
    "tone": "themes",
    "theme": "themes",
    "point": "themes",
    "topic": "topics",
    "dish": "dishes",
    "dish_tone": "dishes",
    "trait": "personality",
}


class Feature(NamedTuple):
    """`side` is guest, venue or pair. `subject` may hold any text, a dish for instance."""

    side: str
    kind: str
    subject: str

    @classmethod
    def parse(cls, key: str) -> Self:
        return cls(*key.split(":", 2))

    @property
    def key(self) -> str:
        return ":".join(self)

    @property
    def group(self) -> FeatureGroup:
        return GROUP_OF_KIND[self.kind]


def topic_subject(topics: Iterable[int]) -> str:
    """Topics go by number, as in "3+5" for a merged pair, so that renaming one refits nothing."""
    return "+".join(map(str, topics))

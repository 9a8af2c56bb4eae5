"""Hiding people in what is read from a model's files, which no query sees."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

WORD = re.compile(r"[^\W\d_]+")
BLANK = "•"  # stands for each character of a hidden name
UNREAD = "(not yet read for names)"  # stands for a whole text
_ID_LENGTH = 20


@dataclass(frozen=True)
class Mask:
    """The default hides nothing. `key` is a secret, so that a guest's name does not lead to their masked id."""

    key: str = field(default="", repr=False)
    names: frozenset[str] = field(default=frozenset(), repr=False)  # single words, in lower case

    def guest_id(self, user_id: str) -> str:
        return hashlib.sha256((self.key + user_id).encode()).hexdigest()[:_ID_LENGTH] if self.key else user_id

    def id_sql(self, column: str) -> str:
        """What `guest_id` does, in SQL. The key is hexadecimal."""
        return f"left(sha256('{self.key}' || {column}), {_ID_LENGTH})"

    def phrases(self, phrases: Iterable[str]) -> list[str]:
        """Each name becomes "(name 7)", so that different phrases stay different."""
        if not self.names:
            return list(phrases)
        stand_ins = {name: f"(name {number})" for number, name in enumerate(sorted(self.names, key=self.guest_id), 1)}
        return [WORD.sub(lambda word: stand_ins.get(word[0].lower(), word[0]), phrase) for phrase in phrases]


NO_MASK = Mask()

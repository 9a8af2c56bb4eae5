"""A small text grammar, read from the text files of data/grammar/ and data/retold/.

[wait.bad.lead]                 starts a rule; each line below it is one phrasing
{slow|very slow|}               one of the alternatives, which may nest or be empty
<minutes>                       a fact about the visit, or else another rule
@kids @dinner the little ones   a phrasing only for visits that have those tags
"""

import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cache
from random import Random

from sample_data.files import DATA

_PIECE = re.compile(r"<[\w.]+>|[{|}]|[^{|}<]+")
_TAG = re.compile(r"@(\w+) ")


@dataclass(frozen=True, slots=True)
class Reference:
    name: str


# Each part is plain text, a reference, or a list of alternatives.
Parts = tuple["str | Reference | list[str | Parts]", ...]


@dataclass(frozen=True, slots=True, eq=False)
class Phrasing:
    needs: frozenset[str]
    parts: Parts


def parse(line: str) -> Phrasing:
    """One line of a grammar file."""
    template = _TAG.sub("", line)
    if template.count("{") != template.count("}"):
        raise ValueError(f"Unbalanced braces in: {line}")
    (parts,) = _alternatives(iter(_PIECE.findall(template)))
    return Phrasing(frozenset(_TAG.findall(line)), parts)


def _alternatives(pieces: Iterator[str]) -> list[Parts]:
    options: list[Parts] = [()]
    for piece in pieces:
        if piece == "}":
            break
        if piece == "|":
            options.append(())
        elif piece == "{":
            options[-1] += ([_simplest(option) for option in _alternatives(pieces)],)
        else:
            options[-1] += (Reference(piece[1:-1]) if piece[0] == "<" else piece,)
    return options


def _simplest(parts: Parts) -> str | Parts:
    return parts[0] if len(parts) == 1 and isinstance(parts[0], str) else parts


@cache
def read_rules(folders: tuple[str, ...] = ("grammar",)) -> dict[str, list[Phrasing]]:
    """Every rule's phrasings, by the rule's name."""
    rules: dict[str, list[Phrasing]] = {}
    for path in sorted(path for folder in folders for path in (DATA / folder).glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                phrasings = rules.setdefault(line.strip("[]"), [])
            elif line and not line.startswith("#"):
                phrasings.append(parse(line))
    return rules


class Grammar:
    """Expands rules at random, resting each phrasing after use so that neighbouring reviews don't echo."""

    def __init__(self, random: Random, folders: tuple[str, ...] = ("grammar",)) -> None:
        self._random = random.random
        self._queues = {name: random.sample(rule, len(rule)) for name, rule in read_rules(folders).items()}

    def __contains__(self, rule: str) -> bool:
        return rule in self._queues

    def say(self, rule: str, facts: Mapping[str, str], tags: Set[str]) -> str:
        """One expansion of the rule, by a phrasing that suits the tags and has not been used lately."""
        queue = self._queues[rule]
        phrasing = queue[int(self._random() * len(queue) / 2)]
        if not phrasing.needs <= tags:
            phrasing = next(rested for rested in queue if rested.needs <= tags)
        queue.remove(phrasing)
        queue.append(phrasing)
        return self._expand(phrasing.parts, facts, tags)

    def _expand(self, parts: Parts, facts: Mapping[str, str], tags: Set[str]) -> str:
        text = ""
        for part in parts:
            if isinstance(part, str):
                text += part
            elif isinstance(part, list):
                chosen = part[int(self._random() * len(part))]
                text += chosen if isinstance(chosen, str) else self._expand(chosen, facts, tags)
            else:
                text += facts[part.name] if part.name in facts else self.say(part.name, facts, tags)
        return text

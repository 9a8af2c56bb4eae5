"""The catalogue of things that guests commonly write about. It names topics and suggests where a fit starts."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from engine.resources import read_toml


@dataclass(frozen=True)
class Subject:
    name: str
    cues: tuple[str, ...]
    tone: Literal["praise", "complaint"] | None = None
    otherwise: str | None = None  # the name when a topic's stars disagree with the tone
    weight: float = 1.0  # how much a manager can act on it
    joins: str | None = None  # the subject whose topic it starts in, when it gets none of its own


@cache
def subjects() -> tuple[Subject, ...]:
    return tuple(
        Subject(
            name,
            tuple(cue for language in ("en", "zh") for cue in entry.get(language, "").split(", ") if cue),
            entry.get("tone"),
            entry.get("otherwise"),
            entry.get("weight", 1.0),
            entry.get("joins"),
        )
        for name, entry in read_toml(Path(__file__).parent / "words" / "subjects.toml").items()
    )


@cache
def all_cues() -> frozenset[str]:
    return frozenset(cue for subject in subjects() for cue in subject.cues)

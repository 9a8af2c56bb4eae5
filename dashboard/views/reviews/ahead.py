"""What the first question would wait for, to be read ahead."""

from engine.questions import matching
from engine.source import Source


def first_question(source: Source) -> None:
    matching.stand_ins(source, "food")


OPENS_WITH = {"search": [first_question]}

"""What the first question would wait for, to be read ahead."""

from engine.insights.reviews import answers
from engine.insights.reviews.search import Search
from engine.questions import matching
from engine.source import Source


def _index(source: Source) -> None:
    matching.stand_ins(source, "food")


def _all_points(source: Source) -> None:
    if source.has("points"):
        answers.points_by_length(source, Search())


OPENS_WITH = {"search": [_index], "themes": [_all_points]}

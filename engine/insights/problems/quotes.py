"""The sentences that are shown for a point."""

from collections.abc import Sequence

import pandas as pd

from engine.insights.problems.shares import PointShare
from engine.insights.sentiment.points import SURE, point_quotes
from engine.source import Source

_SPARE = 6


def quotes_for(source: Source, found: Sequence[PointShare], limit: int = 2) -> list[pd.DataFrame]:
    """For each point, up to `limit` marks as `point_quotes` gives them, of which the reader is sure.

    A sentence that is at odds with its stars, or already quoted, is used only for a point that has no other.
    """
    chosen, taken = [], set[tuple[int, str, int]]()
    for each in found:
        marks = point_quotes(source, each.scope, each.point, limit=limit * len(found) + _SPARE)
        length = marks["sentence_stop"] - marks["sentence_start"]
        repeated = marks.assign(length=length).duplicated(["length", "confidence"])  # the same words read the same
        marks = marks[(marks["confidence"] >= SURE) & ~repeated]
        places = pd.Series(list(zip(marks["row"], marks["field"], marks["sentence_start"], strict=True)), marks.index)
        fresh = marks[~places.isin(taken) & marks["agrees"]]
        chosen.append(fresh[:limit] if len(fresh) else marks[:1])
        taken.update(places[chosen[-1].index])
    return chosen

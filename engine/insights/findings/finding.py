"""What a finding holds."""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from engine.insights.problems.shares import PointShare, percent
from engine.insights.reviews.search import Search
from engine.periods import Period
from engine.reader.points import POINTS, PRAISE

CANDIDATES = 3  # reviews that a finding may offer to quote; `findings` keeps the first that no other quotes

Kind = Literal[
    "incident",
    "drop",
    "dish",
    "rise",
    "fakes",
    "laggard",
    "problem",
    "personas",
    "best",
    "praise",
    "favourite",
    "stars",
]


@dataclass(frozen=True, kw_only=True)
class Finding:
    kind: Kind
    tone: Literal[-1, 0, 1]
    headline: str
    evidence: str
    venue_id: str | None = None
    dish: str | None = None
    own: bool = False  # its figures are of "My restaurants" together
    behind: Search | None = None  # the reviews that it counts, if the page that it leads to does not
    quotes: pd.DataFrame = field(default_factory=lambda: pd.DataFrame({"row": []}))  # marks, as `find` gives


def dated(period: Period | None) -> str:
    return f" from {period}" if period else ""


def counts_of(found: PointShare) -> str:
    usual = f", against {percent(found.usual)} elsewhere" if found.side else ""
    verb = "praise" if POINTS[found.point].kind == PRAISE else "complain of"
    counts = f"{found.reviews:,} of {found.read:,} reviews{dated(found.scope.period)}"
    return f"{counts} {verb} it ({percent(found.share)}{usual})."

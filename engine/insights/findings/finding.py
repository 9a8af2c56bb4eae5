"""What a finding holds."""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from engine.periods import Period

Kind = Literal[
    "incident", "drop", "dish", "rise", "fakes", "laggard", "cost", "personas", "best", "praise", "favourite", "stars"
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
    period: Period | None = None  # of its figures, if a page must be narrowed to show the same
    quotes: pd.DataFrame = field(default_factory=lambda: pd.DataFrame({"row": []}))  # marks, as `find` gives


def dated(period: Period | None) -> str:
    return f" from {period}" if period else ""

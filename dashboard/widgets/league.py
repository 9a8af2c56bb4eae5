"""Restaurants ranked by their fair rating."""

import pandas as pd

from dashboard.charts.basic import intervals
from dashboard.charts.style import tone
from dashboard.widgets.evidence import Evidence, clickable
from dashboard.wording import counted
from engine.insights.reviews.search import Search
from engine.insights.scope import Scope

FAIR_RATING = (
    "The average, pulled towards that of all restaurants when there are few reviews, "
    "so that three lucky reviews top no list."
)


def ranked(venues: pd.DataFrame, average: float, alt: str) -> None:
    figure = intervals(
        venues["label"],
        venues["estimate"],
        venues["low"],
        venues["high"],
        axis="Fair rating (dotted: all reviews)",
        number=".2f",
        colours=[tone(side) for side in venues["side"]],
        reference=average,
        notes=[counted(n, "rating") for n in venues["rated"]],
    )
    behind = [Evidence(row.label, Search(scope=Scope.of(row.venue_id), rated=True)) for row in venues.itertuples()]
    clickable(figure, alt, behind)


def price_signs(level: float) -> str | None:
    return None if pd.isna(level) else "$" * round(level)

"""Which models are worth the wait on this file. Any other is fitted when it is first asked for."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.recommenders.registry import FALLBACK, MODELS, RecommenderSettings
from engine.source import Source

SERVING = (FALLBACK, "bias", "hybrid", "ranker")
"""The default forecasts and lists, and their baselines. They need no long histories."""
RARELY, REGULARS, REGULAR_VENUES = 0.2, 1_000, 5
LARGE = 60_000
"""Past this many reviews, the models are compared on a sample of that size."""

_COUNTS = """
    SELECT (SELECT count(*) FROM reviews) AS reviews, count(*) AS guests, count(*) FILTER (venues > 1) AS returning,
        count(*) FILTER (venues >= $regular) AS regulars
    FROM (SELECT count(DISTINCT venue_id) AS venues FROM reviews WHERE user_id IS NOT NULL GROUP BY user_id)
"""


class Shape(NamedTuple):
    """Of the `guests`, the `returning` have reviewed a second venue, and the `regulars` REGULAR_VENUES or more."""

    reviews: int
    guests: int
    returning: int
    regulars: int

    @property
    def thin(self) -> bool:
        """Whether guests return too rarely for a model to learn tastes from where else they went."""
        return self.returning < RARELY * self.guests and self.regulars < REGULARS

    @property
    def large(self) -> bool:
        return self.reviews > LARGE


def shape(source: Source) -> Shape:
    """Of the whole file, whatever the filters."""
    return Shape(*source.query(_COUNTS, regular=REGULAR_VENUES).iloc[0].tolist())


def essential(names: Sequence[str], settings: RecommenderSettings) -> list[str]:
    """Those of `names` that serve by default. If the analyst has picked the models, all are."""
    if set(settings.models) != set(MODELS):
        return list(names)
    return [name for name in names if name in (*SERVING, settings.list_model)]

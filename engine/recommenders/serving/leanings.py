"""What a guest has said beyond where they like to go: the venues that they disliked, and their short profile."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.columns import CITY, CUISINE, PRICE, VENUE_ID
from engine.recommenders.serving.feedback import Event, stars_given

DISLIKED = 2.0
"""The most stars that count as disliking a venue."""
ELSEWHERE, OTHER_CUISINE, OTHER_PRICE, LIKE_THE_DISLIKED = 1e-6, 0.25, 0.5, 0.02
"""What a venue's worth is multiplied by. The chosen place comes first, whatever else is known."""


@dataclass(frozen=True)
class Leanings:
    """A review with one star still shows where its writer eats out. A rating given here says only: not this."""

    disliked: frozenset[str] = frozenset()
    cuisines: tuple[str, ...] = ()
    price: int | None = None
    city: str | None = None

    @classmethod
    def of(cls, events: Sequence[Event]) -> Self:
        disliked = frozenset(venue for venue, stars in stars_given(events).items() if stars <= DISLIKED)
        for event in reversed(events):
            if event.kind == "profile":
                return cls(disliked, tuple(event.detail["cuisines"]), event.detail["price"], event.detail["city"])
        return cls(disliked)

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def weights(self, venues: pd.DataFrame, likeness: Callable[[int], np.ndarray], known: Iterable[int]) -> np.ndarray:
        """(len(venues),) from 0 to 1. A venue loses by being more like a disliked one than like any other `known`.

        `likeness` gives one venue's to all, from 0 to 1.
        """
        weights = np.ones(len(venues))
        for column, wished, otherwise in (
            (CITY, [self.city] if self.city else [], ELSEWHERE),
            (CUISINE, self.cuisines, OTHER_CUISINE),
            (PRICE, [self.price] if self.price else [], OTHER_PRICE),
        ):
            if wished:
                weights *= np.where(venues[column].isin(wished), 1, otherwise)
        if disliked := np.flatnonzero(venues[VENUE_ID].isin(self.disliked)).tolist():
            liked = [likeness(venue) for venue in known if venue not in disliked]
            aversion = np.max([likeness(venue) for venue in disliked], axis=0) - np.max([0 * weights, *liked], axis=0)
            weights *= LIKE_THE_DISLIKED ** aversion.clip(0, 1)
            weights[disliked] = 0
        return weights

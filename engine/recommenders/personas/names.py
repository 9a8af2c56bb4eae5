"""Readable names for personas and taste topics, from what sets their venues apart."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.columns import CITY, CUISINE, NAME
from engine.recommenders.tags import tag_matrix

LIFT = 1.5
"""How many times the usual share a cuisine, dish or place needs, to be part of a name."""
SMALLEST_SHARES = {"cuisine": 0.08, "dish": 0.15, "place": 0.35}


class Marks(NamedTuple):
    """What sets one group apart: up to two cuisines or dishes, a place, and its two most typical venues."""

    foods: list[str]
    places: list[str]
    venues: list[str]


def marks_of(weights: np.ndarray, venues: pd.DataFrame, dishes: pd.Series) -> list[Marks]:
    """`weights` (n_groups, n_venues) is each group's visits. `dishes` holds dish names, indexed by venue number."""
    kinds = venues[CUISINE].dropna().astype("str").str.removesuffix(" restaurant")  # as Google Maps writes them
    cuisines = _standing_out(weights, kinds[kinds != "Restaurant"], SMALLEST_SHARES["cuisine"])
    named_dishes = _standing_out(weights, dishes, SMALLEST_SHARES["dish"])
    places = _standing_out(weights, venues[CITY].dropna(), SMALLEST_SHARES["place"])
    typical = _standing_out(weights, venues[NAME], 0, lift=0)
    return [
        Marks((cuisine or dish)[:2], place[:1], names[:2])
        for cuisine, dish, place, names in zip(cuisines, named_dishes, places, typical, strict=True)
    ]


def persona_names(marks: list[Marks]) -> list[str]:
    """As in "Thai and Indian fans in Northgate", "Harbourside regulars" or "Fans of The Salt Loft"."""
    choices = []
    for foods, places, venues in marks:
        fans = [" in ".join([f"{' and '.join(foods)} fans", *places])] if foods else []
        regulars = [f"{place} regulars" for place in places]
        around = [f"{name} around {venues[0]}" for name in (*fans, *regulars)[:1]]
        choices.append([*fans, *regulars, *around, f"Fans of {venues[0]}", f"Fans of {' and '.join(venues)}"])
    return _distinct(choices)


def topic_names(marks: list[Marks]) -> list[str]:
    """As in "Thai, Indian · Northgate"."""
    choices = []
    for foods, places, venues in marks:
        parts = [", ".join(foods), *places] if foods else places
        choices.append([" · ".join(parts), " · ".join([*parts, venues[0]])] if parts else [", ".join(venues)])
    return _distinct(choices)


def _standing_out(weights: np.ndarray, labels: pd.Series, smallest: float, *, lift: float = LIFT) -> list[list[str]]:
    """Each group's labels that pass both bars, the one that adds most to its divergence from everyone first."""
    names = pd.Index(labels.unique())
    labelled = weights @ tag_matrix(labels, names, weights.shape[1]) + 1e-9
    shares = labelled / (weights.sum(axis=1, keepdims=True) + 1e-6)
    lifts = shares / (labelled.sum(axis=0) / weights.sum())
    orders = np.argsort(-shares * np.log(lifts), axis=1, kind="stable")
    passes = (shares >= smallest) & (lifts >= lift)
    return [names[order[passed[order]][:2]].tolist() for order, passed in zip(orders, passes, strict=True)]


def _distinct(choices: list[list[str]]) -> list[str]:
    """Each group's first choice that no earlier group took; failing that, its last with the group's number."""
    taken: list[str] = []
    for number, own in enumerate(choices, 1):
        names = [name[:1].upper() + name[1:] for name in (*own, f"{own[-1]} ({number})")]
        taken.append(next(name for name in names if name not in taken))
    return taken

"""Names for personas and taste topics. Whatever a name says is true of most of the members."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from engine.columns import CITY, CUISINE, NAME, PRICE
from engine.recommenders.personas.documents import distinct_documents
from engine.recommenders.personas.inference import ETA
from engine.recommenders.personas.model import Personas
from engine.recommenders.places import km_between, venue_points
from engine.recommenders.tags import tag_matrix
from engine.recommenders.visits import LIKED

LIFT = 1.5
"""How many times the usual share of visits a cuisine, dish, place or price needs, to be part of a name."""
MOST_CUISINES, MOST_DISHES, MOST_PLACES = 3, 2, 2
REACHES = {3: "near", 6: "within 6 km of", 10: "within 10 km of"}
LANDMARKS = 8
PRICES = {1: "budget", 2: "mid-price", 3: "upmarket", 4: "upmarket"}


@dataclass(frozen=True)
class Group:
    """`documents` (n_members, n_venues) holds the members' stars, and `weights` what each member counts for."""

    documents: sparse.csr_array
    weights: np.ndarray

    @cached_property
    def visits(self) -> np.ndarray:
        """(n_venues,): the members at each venue, where one who reviewed three counts a third at each."""
        return (self.weights / np.diff(self.documents.indptr)) @ self._visited

    def share_at(self, venues: np.ndarray, *, liking: bool = False) -> float:
        """The share of the members with at least half of their venues, or of those that they liked, in this mask."""
        counted = self._liked if liking else self._visited
        there = counted @ venues
        return float(self.weights @ ((there > 0) & (there >= counted @ ~venues)) / max(self.weights.sum(), 1e-9))

    @cached_property
    def _visited(self) -> sparse.csr_array:
        return self.documents.sign()

    @cached_property
    def _liked(self) -> sparse.csr_array:
        return (self.documents >= LIKED).astype(np.float32)


class Marks(NamedTuple):
    """What holds for most of a group: its foods, places and price together, and `near` by itself. Any may be empty.

    `near` says where they eat, by a landmark. `venues` are the two commonest; most go to the first `n_venues` of them.
    """

    foods: list[str]
    places: list[str]
    price: str
    near: str
    venues: list[str]
    n_venues: int | None = None

    @property
    def haunts(self) -> str:
        return _listed(self.venues[: self.n_venues] if self.n_venues else [*self.venues[:1], "others"])


def members_of(personas: Personas, documents: sparse.csr_array) -> list[Group]:
    rows, alike = distinct_documents(documents)
    copies, placed = np.bincount(alike), personas.of_guest[rows]
    return [Group(documents[rows[placed == each]], copies[placed == each]) for each in range(len(personas))]


def venues_of_topics(personas: Personas) -> list[Group]:
    """A topic's members are the venues, each counting for its stars."""
    each_venue = sparse.eye_array(personas.topic_counts.shape[1], format="csr") * LIKED
    return [Group(each_venue, (counts - ETA).clip(0)) for counts in personas.topic_counts]


def marks_of(groups: Sequence[Group], venues: pd.DataFrame, specialities: pd.Series) -> list[Marks]:
    """`specialities` holds the dishes that venues are known for, indexed by venue number."""
    usual = np.sum([group.visits for group in groups], axis=0)
    usual /= usual.sum()
    kinds = venues[CUISINE].dropna().astype("str").str.removesuffix(" restaurant")  # as Google Maps writes them
    cuisines, dishes, cities, prices = (
        _Labels(labels.dropna(), usual)
        for labels in (kinds[kinds != "Restaurant"], specialities, venues[CITY], venues[PRICE].round().map(PRICES))
    )
    names, positions, found = venues[NAME].fillna(""), venue_points(venues)[:-1], []
    free = ~names.duplicated(keep=False).to_numpy()  # a chain is no landmark, nor one that another group has
    for group in groups:
        foods, within = cuisines.describing(group, np.ones(len(venues), bool), MOST_CUISINES, liking=True)
        if not foods:
            foods, within = dishes.describing(group, within, MOST_DISHES, liking=True)
        places, within = cities.describing(group, within, MOST_PLACES, liking=bool(foods))
        near = ""
        for venue, reach in islice(_landmarks(group, within, free, positions, usual, liking=bool(foods)), 1):
            near, free[venue] = f"{REACHES[reach]} {names.iloc[venue]}", False
        price = [] if foods or near else prices.describing(group, within, 1)[0]
        commonest = pd.Series(group.visits).groupby(names.to_numpy()).sum().nlargest(2).index.tolist()
        n_venues = next((n for n in (1, 2) if group.share_at(names.isin(commonest[:n]).to_numpy()) > 0.5), None)
        found.append(Marks(foods, places, "".join(price), near, commonest, n_venues))
    return found


def persona_names(marks: Sequence[Marks]) -> list[str]:
    """As in "Thai and Indian fans in Northgate", "Harbourside diners" or "Diners near The Salt Loft"."""
    choices = []
    for own in marks:
        kind = " ".join(filter(None, [_listed(own.places), own.price, "diners"]))
        if own.foods:
            kind = " in ".join(filter(None, [f"{_listed(own.foods)} fans", _listed(own.places)]))
        precise = f"{kind} {own.near}" if own.near else f"{kind} ({own.haunts})"
        if own.n_venues and not own.foods:
            precise = f"Guests of {own.haunts}"
        choices.append((kind, precise) if kind != "diners" else (precise if own.near else f"Guests of {own.haunts}",))
    return _distinct(choices)


def topic_names(marks: Sequence[Marks]) -> list[str]:
    """As in "Thai, Indian · Northgate"."""
    choices = []
    for own in marks:
        parts = [part for part in (", ".join(own.foods), ", ".join(own.places), own.price) if part]
        precise = " · ".join([*parts, own.near or own.haunts])
        choices.append((" · ".join(parts) or precise, precise))
    return _distinct(choices)


class _Labels:
    """One kind of label, such as the cuisines, with the `usual` (n_venues,) share of visits."""

    def __init__(self, labels: pd.Series, usual: np.ndarray) -> None:
        self._names = pd.Index(labels.unique())
        self._marks = tag_matrix(labels, self._names, len(usual)).tocsc()
        self._usual = usual @ self._marks + 1e-9

    def describing(
        self, group: Group, within: np.ndarray, most: int, *, liking: bool = False
    ) -> tuple[list[str], np.ndarray]:
        """The fewest labels that hold for most of the group, and their venues among those `within`; or none."""
        visits = group.visits
        shares = visits @ self._marks / max(visits.sum(), 1e-9)
        telling = np.flatnonzero(shares >= LIFT * self._usual)
        commonest = telling[np.argsort(-shares[telling], kind="stable")]
        for count in range(1, min(most, len(commonest)) + 1):
            venues = within & (self._marks[:, commonest[:count]].sum(axis=1) > 0)
            if group.share_at(venues, liking=liking) > 0.5:
                return self._names[commonest[:count]].tolist(), venues
        return [], within


def _landmarks(
    group: Group, within: np.ndarray, free: np.ndarray, positions: np.ndarray, usual: np.ndarray, *, liking: bool
) -> Iterator[tuple[int, int]]:
    """Common `free` venues, each with the km within which most members eat and others do not; tightest first."""
    visits = group.visits * free
    commonest = np.argsort(-visits, kind="stable")[: min(LANDMARKS, np.count_nonzero(visits))]
    for reach, venue in product(REACHES, commonest):
        near = km_between(positions, positions[venue]) <= reach
        if group.share_at(within & near, liking=liking) > max(0.5, LIFT * usual @ near):
            yield venue, reach


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _distinct(choices: Sequence[Sequence[str]]) -> list[str]:
    """Each group's first choice if that is its alone, else its last. Namesakes that are left get their number."""
    uses = Counter(own[0] for own in choices)
    names = [own[0] if uses[own[0]] == 1 else own[-1] for own in choices]
    names = [name[:1].upper() + name[1:] for name in names]
    return [f"{name} ({number})" if name in names[: number - 1] else name for number, name in enumerate(names, 1)]

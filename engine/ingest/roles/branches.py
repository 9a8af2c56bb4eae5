"""What tells apart the branches of a chain, in a file that has only their common name."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import pandas as pd

from engine.ingest.roles.evidence import TESTS, Column, Scene
from engine.ingest.values.numbers import parse_degrees
from engine.ingest.values.strings import by_distinct, plain, replace
from engine.ingest.values.texts import clean_names

_OF_THE_VENUE = frozenset({"venue", "parent", "location", "name", "data", "position"})
_DEGREE_DECIMALS = 3  # about 100 m


@dataclass(frozen=True)
class Branches:
    """One column, or a latitude and a longitude. If they are `doubtful`, they may describe the guest instead."""

    columns: tuple[str, ...] = ()
    doubtful: bool = False

    def labels(self, cells: Mapping[str, pd.Series] | pd.DataFrame) -> pd.Series:
        """Each row's branch, as it is shown."""
        if len(self.columns) == 1:
            return clean_names(cells[self.columns[0]])
        latitude, longitude = (by_distinct(cells[name], _rounded) for name in self.columns)
        return latitude + ", " + longitude

    def keys(self, cells: Mapping[str, pd.Series] | pd.DataFrame) -> pd.Series | None:
        """Each row's branch, as it is compared: "12 Alder Rd." is "12 alder rd"."""
        if not self.columns:
            return None
        return by_distinct(self.labels(cells), lambda labels: replace(plain(labels), r"[^\pL\pN]", ""))


def find_branches(columns: list[Column], scene: Scene, given: str | None) -> Branches:
    """The first column that could be a branch's own: it is well filled, and its values come up again and again."""
    if given is not None:
        return Branches((given,) if given else ())
    names = scene.chosen.get("venue_name")
    if names is None or "venue_id" in scene.chosen:
        return Branches()
    taken = {column.name for column in scene.chosen.values()}
    free = [column for column in columns if column.name not in taken and column.filled >= 0.9]
    undivided = Branches()
    for branches, theirs in _candidates(free, scene):
        keys = branches.keys({column.name: column.cells for column in free})
        pairs = pd.DataFrame({"name": plain(names.present), "branch": keys}).dropna()
        sizes = pairs.value_counts()
        per_name = sizes.groupby("name").size()
        lone = (sizes[per_name[sizes.index.get_level_values("name")].to_numpy() > 1] == 1).sum()
        if theirs or (len(sizes) <= 0.6 * len(pairs) and lone <= max(1, 0.1 * len(pairs))):
            # Guests' home towns would differ at every restaurant, not only at a few.
            alone = (sizes.groupby("name").sum() > 1) & (per_name == 1)
            doubtful = branches.doubtful and not alone.any()
            if (per_name > 1).any() or not branches.doubtful:
                return Branches(branches.columns, doubtful)
            undivided = branches  # an earlier export may have had other branches
    return undivided


def _candidates(columns: list[Column], scene: Scene) -> Iterator[tuple[Branches, bool]]:
    """The best first, each with whether its header says that it is the restaurant's."""

    def called(meaning: str, *beside: str) -> list[Column]:
        allowed = _OF_THE_VENUE | {meaning, *beside}
        headers = ((column, column.header) for column in columns)
        return [
            column
            for column, header in headers
            if meaning in header.meanings
            and header.meanings <= allowed
            and (meaning in header.subject if header.question else not header.unknown)
        ]

    def theirs(column: Column) -> bool:
        return bool(column.header.meanings & {"venue", "parent"})

    for column in called("venue"):  # "Branch", beside "Restaurant"
        if column.header.meanings <= {"venue", "name"} and TESTS["words"](column, scene):
            yield Branches((column.name,)), False
    for column in sorted(called("address"), key=lambda column: -column.words):
        yield Branches((column.name,)), theirs(column)
    for latitude, longitude in zip(called("latitude"), called("longitude"), strict=False):
        yield Branches((latitude.name, longitude.name)), False
    for column in called("position", "latitude", "longitude"):
        if TESTS["position"](column, scene):
            yield Branches((column.name,)), False
    for column in [*called("city"), *called("location")]:
        if TESTS["words"](column, scene) and not TESTS["site"](column, scene):
            yield Branches((column.name,), doubtful=not theirs(column)), theirs(column)


def _rounded(cells: pd.Series) -> pd.Series:
    return parse_degrees(cells, limit=180).round(_DEGREE_DECIMALS).astype("str")

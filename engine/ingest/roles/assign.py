"""Giving each role to the column that suits it best."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from engine.ingest.headers import read_header
from engine.ingest.roles import overall
from engine.ingest.roles.branches import Branches, find_branches
from engine.ingest.roles.catalogue import ROLES, VAGUE, VENUE_ROLES
from engine.ingest.roles.evidence import TESTS, Column, Scene
from engine.ingest.values import resource_names

SAMPLED_ROWS = 10_000
_LOWEST_SCORE = 0.1
_VENUE_KNOWN = 2  # after this round
_TELLING_COLUMNS, _TELLING_LENGTH = 4, 20


@dataclass
class Assignment:
    """The column of each role. `vague` roles rest on the values, since the column's name did not settle them.

    `rivals` are columns with as good a claim to be the overall rating as the one that has the role. Where no column
    has any claim, the rating is a `stand_in`.
    """

    columns: dict[str, Column]
    vague: set[str]
    branches: Branches = field(default_factory=Branches)
    rivals: list[Column] = field(default_factory=list)
    stand_in: bool = False

    def has(self, *roles: str) -> bool:
        return any(role in self.columns for role in roles)

    def has_named(self, *roles: str) -> bool:
        return any(role in self.columns and role not in self.vague for role in roles)


def sample_columns(cells: pd.DataFrame, files: pd.Series) -> list[Column]:
    rows = cells.sample(SAMPLED_ROWS, random_state=0).sort_index() if len(cells) > SAMPLED_ROWS else cells
    if rows.shape[1] >= _TELLING_COLUMNS:  # in an export that was saved twice over, every id and name would repeat
        lengths = pd.DataFrame({name: cells.str.len() for name, cells in rows.items()})
        suspects = rows[lengths.duplicated(keep=False) & (lengths.max(axis=1) >= _TELLING_LENGTH)]
        rows = rows.drop(suspects.index[suspects.duplicated()])
    files = files[rows.index]
    return [Column(name, read_header(name), rows[name], files) for name in rows.columns]


def assign_review_roles(
    columns: list[Column], *, headless: bool, given: Mapping[str, str | None], branch: str | None = None
) -> Assignment:
    """Roles for a table of reviews. `given` fixes a role's column, or with None leaves the role empty.

    `branch` is the column that tells restaurants of one name apart: "" for none, None to find it.
    """
    scene = Scene(columns[0].files, headless)
    if headless and _is_rating_triple(columns, scene):
        given = {"user_id": columns[0].name, "venue_id": columns[1].name, "rating": columns[2].name, **given}
    if any(
        "venue" in column.header.meanings and column.header.meanings <= {"venue", "name", "id"} for column in columns
    ):
        # Beside a restaurant column, an "item" is a dish.
        columns = [c for c in columns if "item" not in c.header.meanings or c.name in given.values()]
    _give(columns, scene, given)
    vague = _assign(columns, scene, [role for role in ROLES if ROLES[role].round <= _VENUE_KNOWN], given)
    branches = find_branches(columns, scene, branch)
    scene.branches = branches.keys({column.name: column.cells for column in columns})
    vague |= _assign(columns, scene, [role for role in ROLES if ROLES[role].round > _VENUE_KNOWN], given)
    if "rating" in given:
        return Assignment(scene.chosen, vague, branches)
    if "rating" not in scene.chosen:
        overall.choose_stand_in(columns, scene, given)
        return Assignment(scene.chosen, vague, branches, stand_in=True)
    return Assignment(scene.chosen, vague, branches, overall.rivals(columns, scene))


def assign_venue_roles(columns: list[Column], *, headless: bool, given: Mapping[str, str | None]) -> Assignment:
    """Roles for a table with a row per venue, where a bare "name" or "id" is the venue's."""
    if headless and len(columns) > 1:
        given = {"venue_id": columns[0].name, "venue_name": columns[1].name, **given}
    about_venue = [
        replace(column, header=replace(column.header, meanings=column.header.meanings | {"venue"}))
        if column.header.meanings - {"location", "data", "original"}
        else column
        for column in columns
    ]
    each_its_own = pd.Series(columns[0].cells.index, index=columns[0].cells.index)
    given = {role: name for role, name in given.items() if role in VENUE_ROLES}
    if location := next((column for column in columns if column.share(resource_names.LOCATION) == 1), None):
        given = {"venue_id": location.name, **given}
    scene = Scene(each_its_own, headless)
    _give(about_venue, scene, given)
    vague = _assign(about_venue, scene, list(VENUE_ROLES), given)
    return Assignment(scene.chosen, vague)


def _is_rating_triple(columns: list[Column], scene: Scene) -> bool:
    """Whether a file without a header starts with user, item and rating, as MovieLens' files do."""
    if len(columns) < 3 or any(column.present.empty or column.share(r"^[\w-]+$") < 1 for column in columns[:2]):
        return False
    return columns[0].share(r"^\d{4}-\d\d") == 0 and columns[2].share(r"^\d{1,2}(?:\.\d+)?$") > 0.9


def _give(columns: list[Column], scene: Scene, given: Mapping[str, str | None]) -> None:
    by_name = {column.name: column for column in columns}
    for role, name in given.items():  # where two roles are given one column, the later stands
        scene.chosen = {other: column for other, column in scene.chosen.items() if column.name != name}
        if name is not None:
            scene.chosen[role] = by_name[name]


def _assign(columns: list[Column], scene: Scene, roles: list[str], given: Mapping[str, str | None]) -> set[str]:
    """Add those of `roles` that some column suits to the scene, and return the vague ones."""
    vague: set[str] = set()
    for turn in sorted({ROLES[role].round for role in roles}):
        open_roles = [role for role in roles if ROLES[role].round == turn and role not in given]
        while best := _best_pair(columns, scene, open_roles):
            role, column, weight = best
            scene.chosen[role] = column
            open_roles.remove(role)
            if weight < VAGUE:
                vague.add(role)
    return vague


def _best_pair(columns: list[Column], scene: Scene, roles: list[str]) -> tuple[str, Column, float] | None:
    """The best role and free column, with the weight of the name. Values are tested only while they could win."""
    taken = {column.name for column in scene.chosen.values()}
    free = [column for column in columns if column.name not in taken]
    pairs = [(*ROLES[role].suggested_by(column.header), role, column) for role in roles for column in free]
    best, best_score = None, _LOWEST_SCORE
    for weight, by_name, role, column in sorted(pairs, key=lambda pair: (-pair[1], pair[3].name.casefold())):
        if by_name <= best_score:
            break
        header = column.header
        doubtful = ROLES[role].wary and header.unknown > 0 and not header.question and "name" not in header.meanings
        score = by_name * _fit(role, column, scene, strictly=weight < VAGUE or doubtful)
        if score > best_score:
            best, best_score = (role, column, weight), score
    return best


def _fit(name: str, column: Column, scene: Scene, *, strictly: bool) -> float:
    role = ROLES[name]
    if column.present.empty or (strictly and role.strict and not TESTS[role.strict](column, scene)):
        return 0
    describes_venue = role.of_venue and name != "venue_id" and (name != "venue_name" or "venue_id" in scene.chosen)
    if describes_venue and not column.is_fixed_by(scene.venues, repeats=0):
        return 0
    return TESTS[role.test](column, scene) * (0.8 + 0.2 * column.filled)

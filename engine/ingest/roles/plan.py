"""What each layout holds (reviews, venues or neither), and its columns' roles."""

from dataclasses import dataclass, field

import pandas as pd

from engine.errors import UserError
from engine.ingest.layouts import Layout
from engine.ingest.options import Correction, ReadOptions
from engine.ingest.report import ColumnReport, LayoutReport, Resemblance, TableKind
from engine.ingest.roles.assign import assign_review_roles, assign_venue_roles
from engine.ingest.roles.branches import Branches
from engine.ingest.roles.catalogue import ROLES
from engine.ingest.roles.evidence import Scene
from engine.ingest.roles.kinds import Candidate, kind_of
from engine.ingest.roles.resemblance import resembles

SAMPLES_SHOWN = 3
SAMPLE_CHARACTERS = 120


@dataclass
class Plan:
    """How one layout is to be read. `roles` gives each role's column; `given` are those that the user set.

    A table of tips or captions is `beside_the_point`. The rating may be a `stand_in`, and its `rivals` could as
    well be it. `resembling` says what each column without a role looks like.
    """

    layout: Layout
    kind: TableKind
    roles: dict[str, str]
    given: dict[str, str | None]
    beside_the_point: bool = False
    stand_in: bool = False
    branches: Branches = field(default_factory=Branches)
    rivals: list[str] = field(default_factory=list)
    resembling: dict[str, Resemblance | None] = field(default_factory=dict)

    def cells(self, role: str) -> pd.Series:
        """The column that plays a role; all null if none does."""
        cells = self.layout.cells
        return cells[self.roles[role]] if role in self.roles else pd.Series(index=cells.index, dtype="str")

    def report(self) -> LayoutReport:
        role_of = {name: role for role, name in self.roles.items()}
        columns = [
            ColumnReport(
                name=column.name,
                role=role_of.get(column.name),
                samples=[value[:SAMPLE_CHARACTERS] for value in column.values.drop_duplicates().head(SAMPLES_SHOWN)],
                filled=round(column.filled, 3),
                corrected=column.name in self.given.values(),
                stands_in=role_of.get(column.name) == "rating" and self.stand_in,
                resembles=self.resembling.get(column.name),
            )
            for column in self.layout.sample
        ]
        layout = self.layout
        rows = len(layout.cells) + len(layout.broken)
        return LayoutReport(
            kind=self.kind,
            files=[*layout.modified],
            signature=layout.signature,
            rows=rows,
            columns=columns,
            encodings=layout.encodings,
        )


def make_plans(layouts: list[Layout], options: ReadOptions) -> list[Plan]:
    _check_columns_exist(layouts, options)
    candidates = [_candidate(layout, options) for layout in layouts]
    return [_plan(one, kind_of(one, [other for other in candidates if other is not one])) for one in candidates]


def _plan(candidate: Candidate, kind: TableKind) -> Plan:
    layout, reviews = candidate.layout, candidate.as_reviews
    chosen = {"reviews": reviews.columns, "venues": candidate.as_venues.columns, "ignored": {}}[kind]
    plan = Plan(layout, kind, {role: chosen[role].name for role in ROLES if role in chosen}, candidate.said.columns)
    plan.beside_the_point = kind == "ignored" and candidate.is_beside_the_point
    if kind == "reviews":
        plan.branches, plan.rivals = reviews.branches, [column.name for column in reviews.rivals]
        plan.stand_in = reviews.stand_in
        scene, used = Scene(layout.sample[0].files, layout.headless), {*plan.roles.values(), *plan.branches.columns}
        plan.resembling = {column.name: resembles(column, scene) for column in layout.sample if column.name not in used}
    return plan


def _candidate(layout: Layout, options: ReadOptions) -> Candidate:
    remembered = options.corrections.get(layout.signature, Correction())
    wanted = {role: name for role, name in {**remembered.columns, **options.columns}.items() if role in ROLES}
    found = {role: name and layout.column_called(name) for role, name in wanted.items()}
    given = {role: name for role, name in found.items() if name or wanted[role] is None}
    branch = options.branch_column and layout.column_called(options.branch_column)
    return Candidate(
        layout,
        Correction(kind=remembered.kind, columns=given),
        assign_review_roles(layout.sample, headless=layout.headless, given=given, branch=branch),
        assign_venue_roles(layout.sample, headless=layout.headless, given=given),
    )


def _check_columns_exist(layouts: list[Layout], options: ReadOptions) -> None:
    for name in filter(None, [*options.columns.values(), options.branch_column]):
        if layouts and not any(layout.column_called(name) for layout in layouts):
            names = dict.fromkeys(column for layout in layouts for column in layout.cells.columns)
            raise UserError(f'There is no column "{name}". The columns are: {", ".join(names)}.')

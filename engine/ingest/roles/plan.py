"""What each layout holds (reviews, venues or neither), and its columns' roles."""

from dataclasses import dataclass

import pandas as pd

from engine.errors import UserError
from engine.ingest.layouts import Layout
from engine.ingest.options import Correction, ReadOptions
from engine.ingest.report import ColumnReport, LayoutReport, TableKind
from engine.ingest.roles.assign import Assignment, assign_review_roles, assign_venue_roles
from engine.ingest.roles.catalogue import ROLES

SAMPLES_SHOWN = 3
SAMPLE_CHARACTERS = 120


@dataclass
class Plan:
    """How one layout is to be read. `roles` gives each role's column; `given` are those that the user set."""

    layout: Layout
    kind: TableKind
    roles: dict[str, str]
    given: dict[str, str | None]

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
            )
            for column in self.layout.sample
        ]
        layout = self.layout
        rows = len(layout.cells) + len(layout.broken)
        return LayoutReport(
            kind=self.kind, files=[*layout.modified], signature=layout.signature, rows=rows, columns=columns
        )


@dataclass
class _Candidate:
    """A layout, read both ways."""

    layout: Layout
    said: Correction
    as_reviews: Assignment
    as_venues: Assignment

    @property
    def has_reviews(self) -> bool:
        return self.as_reviews.has("rating", "text")

    @property
    def clearly_reviews(self) -> bool:
        something_else = self.layout.given_as_venues or self.lists_venues or self.is_summary
        return self.as_reviews.has_named("rating", "text") and not something_else

    @property
    def is_summary(self) -> bool:
        """One row a file of counts or settings, as scrapers save beside their output."""
        text, rating = (self.as_reviews.columns.get(role) for role in ("text", "rating"))
        like_a_review = rating.share(r"^(?:\D.*|\d(?:\D.*)?|10)$") if rating else text and text.words >= 3
        return len(self.layout.cells) == len(self.layout.modified) and not like_a_review

    @property
    def could_be_venues(self) -> bool:
        key = self.as_venues.columns.get("venue_id") or self.as_venues.columns.get("venue_name")
        return key is not None and key.variety >= 0.9 and not self.as_reviews.has_named("user_id", "user_name")

    @property
    def lists_venues(self) -> bool:
        """A row per venue, with facts about it. Any rating there is the site's average."""
        described = self.as_venues.has("cuisine", "tags", "price", "city", "latitude", "position")
        reviewed = self.as_reviews.has_named("text", "date") or {"rating", "text"} & self.said.columns.keys()
        return self.could_be_venues and described and not reviewed


def make_plans(layouts: list[Layout], options: ReadOptions) -> list[Plan]:
    _check_columns_exist(layouts, options)
    candidates = [_candidate(layout, options) for layout in layouts]
    plans = []
    for candidate in candidates:
        beside_reviews = any(other.clearly_reviews for other in candidates if other is not candidate)
        kind = _kind(candidate, beside_reviews=beside_reviews, alone=len(candidates) == 1)
        chosen = {"reviews": candidate.as_reviews.columns, "venues": candidate.as_venues.columns, "ignored": {}}[kind]
        roles = {role: chosen[role].name for role in ROLES if role in chosen}
        plans.append(Plan(candidate.layout, kind, roles, candidate.said.columns))
    return plans


def _kind(candidate: _Candidate, *, beside_reviews: bool, alone: bool) -> TableKind:
    if candidate.layout.given_as_venues:
        return "venues"
    if candidate.said.kind:
        return candidate.said.kind
    if candidate.lists_venues:
        return "venues"
    if not beside_reviews:
        return "reviews" if candidate.has_reviews or alone else "ignored"
    reviews = candidate.as_reviews
    rated_and_written = reviews.has("rating") and reviews.has("text")
    if candidate.could_be_venues and not reviews.has_named("text", "date") and not rated_and_written:
        return "venues"
    return "reviews" if candidate.clearly_reviews or (reviews.has("rating") and not candidate.is_summary) else "ignored"


def _candidate(layout: Layout, options: ReadOptions) -> _Candidate:
    remembered = options.corrections.get(layout.signature, Correction())
    wanted = {role: name for role, name in {**remembered.columns, **options.columns}.items() if role in ROLES}
    found = {role: name and layout.column_called(name) for role, name in wanted.items()}
    given = {role: name for role, name in found.items() if name or wanted[role] is None}
    return _Candidate(
        layout,
        Correction(kind=remembered.kind, columns=given),
        assign_review_roles(layout.sample, layout.files, headless=layout.headless, given=given),
        assign_venue_roles(layout.sample, headless=layout.headless, given=given),
    )


def _check_columns_exist(layouts: list[Layout], options: ReadOptions) -> None:
    for name in filter(None, options.columns.values()):
        if layouts and not any(layout.column_called(name) for layout in layouts):
            names = dict.fromkeys(column for layout in layouts for column in layout.cells.columns)
            raise UserError(f'There is no column "{name}". The columns are: {", ".join(names)}.')

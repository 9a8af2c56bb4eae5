"""What an export shares with earlier ones from its source: the rating scale, and the order of day and month."""

import re
from collections.abc import Sequence

from engine.ingest.report import DateOrder, LayoutReport
from engine.ingest.values.words import WORDS

_SHARED_COLUMNS = 0.6  # of the columns that either header has
# So many ratings that all fit a smaller scale are no bad week: the scale itself may have changed.
FEW_RATINGS = 50


def site_of(file: str) -> str | None:
    letters = re.sub("[^a-z]", "", file.lower())
    return next((site for site in WORDS["sites"] if site.lower().replace(" ", "") in letters), None)


def same_source(one: LayoutReport, other: LayoutReport) -> bool:
    """Whether two layouts have much the same columns, and their files do not name different sites."""
    ours, theirs = ({column.name.casefold() for column in layout.columns} for layout in (one, other))
    here, there = ({*map(site_of, layout.files)} - {None} for layout in (one, other))
    alike = one.kind == other.kind and len(ours & theirs) >= _SHARED_COLUMNS * len(ours | theirs)
    return alike and bool(not here or not there or here & there)


def last_from_source(layout: LayoutReport, earlier: Sequence[LayoutReport], role: str) -> list[LayoutReport]:
    """The earlier layouts of this source with the same column in `role`: the same header first, then the latest."""
    column = layout.roles.get(role, "").casefold()
    found = [old for old in reversed(earlier) if old.roles.get(role, "?").casefold() == column]
    return sorted((old for old in found if same_source(layout, old)), key=lambda old: old.signature != layout.signature)


def earlier_date_order(layout: LayoutReport, earlier: Sequence[LayoutReport]) -> DateOrder | None:
    return next((old.date_order for old in last_from_source(layout, earlier, "date") if old.date_order), None)


def earlier_scale(layout: LayoutReport, earlier: Sequence[LayoutReport]) -> float | None:
    return next((old.rating_scale for old in last_from_source(layout, earlier, "rating") if old.rating_scale), None)


def carried_scale(layout: LayoutReport, earlier: Sequence[LayoutReport]) -> float | None:
    """The source's scale, if the layout's own is a different guess and its ratings do not speak against it."""
    scale, highest = earlier_scale(layout, earlier), layout.highest_rating
    if scale is None or highest is None or scale == layout.rating_scale or highest > scale:
        return None
    return scale if layout.rows <= FEW_RATINGS or highest > scale / 2 else None

"""The overall rating where no column is plainly it: a stand-in, or several columns with an equal claim."""

from collections.abc import Mapping

from engine.columns import SUB_RATINGS
from engine.ingest.roles.catalogue import ROLES, VAGUE
from engine.ingest.roles.evidence import TESTS, Column, Scene, is_verdict
from engine.ingest.values.ratings import VERDICT_MEANINGS

_NOT_A_GUESTS = frozenset(
    {"count", "total", "average", "rank", "other", "aspect", "reply", "price", "value", "id", "date"}
)
_RATED = frozenset({"rating", "note", "overall"})


def choose_stand_in(columns: list[Column], scene: Scene, given: Mapping[str, str | None]) -> None:
    """Give the role to the only rating that there is, such as "Food Rating", else to a yes or no."""
    parts = [role for role in SUB_RATINGS if role in scene.chosen]
    if len(parts) > 1:  # their mean stands in
        return
    if parts and parts != ["rating_value"] and parts[0] not in given:
        scene.chosen["rating"] = scene.chosen.pop(parts[0])
        return
    free = [
        column
        for column in _free(columns, scene)
        if "recommend" in column.header.subject or not column.header.meanings & _NOT_A_GUESTS
    ]
    rated = [
        column
        for column in free
        if "rating" in column.header.meanings
        and column.header.meanings & {"food", "service", "atmosphere"}
        and TESTS["rating"](column, scene)
    ]
    verdicts = [column for column in free if _gives_a_verdict(column)]
    if found := rated or verdicts:
        scene.chosen["rating"] = min(found, key=lambda column: "verdict" in column.header.meanings)


def _gives_a_verdict(column: Column) -> bool:
    meanings = column.header.meanings
    if meanings & {"liked", "recommend"} and column.share("^[01]$") == 1:
        return True
    in_three = "verdict" in meanings and set(column.values) == {"0", "1", "2"}
    is_like = column.name.casefold() in ("like", "thumb", "thumbs")
    return in_three or (bool(is_like or meanings & (VERDICT_MEANINGS | _RATED | {"review"})) and is_verdict(column))


def rivals(columns: list[Column], scene: Scene) -> list[Column]:
    """Other columns that could as well be the rating, as among a survey's "Q1" to "Q5"."""
    chosen = scene.chosen["rating"]
    weight = ROLES["rating"].suggested_by(chosen.header)[0]
    if weight >= VAGUE and not chosen.header.question:
        return []
    return [
        column
        for column in _free(columns, scene)
        if ROLES["rating"].suggested_by(column.header)[0] == weight
        and _asks_in_general(column) >= _asks_in_general(chosen)
        and not column.cells.equals(chosen.cells)
        and TESTS["overall_rating"](column, scene)
        and (weight >= VAGUE or TESTS["overall"](column, scene))
    ]


def _asks_in_general(column: Column) -> bool:
    return "overall" in column.header.meanings or not column.header.unknown


def _free(columns: list[Column], scene: Scene) -> list[Column]:
    taken = {column.name for column in scene.chosen.values()}
    return [column for column in columns if column.name not in taken and len(column.present)]

"""The actions that the analyst has recorded."""

from dataclasses import dataclass
from datetime import date, datetime

from rapidfuzz import process

from engine.errors import UserError
from engine.insights.inbox.marks import checked_note
from engine.insights.restaurants.venues import find_venue
from engine.insights.scope import ALL, Scope
from engine.reader.points import POINTS, PRAISE
from engine.source import Source
from engine.venue_groups import merged_venues

KIND = "action"  # of edit
FAULTS = {key: point.label for key, point in POINTS.items() if point.kind != PRAISE}  # what an action can be about
EARLIEST, LATEST = date(1990, 1, 1), date(2100, 1, 1)


@dataclass(frozen=True)
class Action:
    """Something that a restaurant did, from `day` on, about the complaint or incident `point`."""

    venue_id: str
    point: str
    day: date
    note: str = ""

    @property
    def label(self) -> str:
        return FAULTS[self.point]

    @property
    def key(self) -> str:
        """The same action recorded twice is one."""
        return f"{self.day.isoformat()}:{self.point}:{self.venue_id}"

    @property
    def stored(self) -> dict[str, str]:
        return {"venue_id": self.venue_id, "point": self.point, "day": self.day.isoformat(), "note": self.note}


def new_action(source: Source, venue: str, point: str, day: date | str, note: str = "") -> Action:
    """`venue` and `point` are ids or labels. Recorded again without a note, an action keeps the one that it had."""
    action = Action(find_venue(source, venue), _point(point), _day(day), checked_note(note))
    same = [each for each in stored_actions(source).values() if each.key == action.key]
    return same[-1] if same and not action.note else action


def actions(source: Source, scope: Scope = ALL) -> list[Action]:
    """Those at the scope's restaurants, the latest first. Its period is not used."""
    found = {action.key: action for action in stored_actions(source).values()}
    wanted = [
        each for each in found.values() if scope.venue_ids is None or scope.others != (each.venue_id in scope.venue_ids)
    ]
    return sorted(wanted, key=lambda action: action.key, reverse=True)


def stored_actions(source: Source) -> dict[str, Action]:
    """By the key of the edit. An action follows its restaurant through a merge, and back."""
    stored = source.edits.get(KIND)
    merged = merged_venues(source) if stored else {}
    return {
        key: Action(merged.get(each["venue_id"], each["venue_id"]), each["point"], _day(each["day"]), each["note"])
        for key, each in stored.items()
        if each["point"] in FAULTS
    }


def _point(typed: str) -> str:
    for key, label in FAULTS.items():
        if typed.strip().casefold() in (key, label.casefold()):
            return key
    closest = [f"{key} ({label})" for label, _, key in process.extract(typed, FAULTS, processor=str.casefold, limit=3)]
    raise UserError(f"“{typed}” is not a complaint or an incident. The closest are: {'; '.join(closest)}.")


def _day(given: date | str) -> date:
    try:
        day = datetime.fromisoformat(given.strip()) if isinstance(given, str) else given
        day = day.date() if isinstance(day, datetime) else day
        if EARLIEST <= day < LATEST:
            return day
    except (TypeError, ValueError):
        pass
    raise UserError(f"An action's day must be a date such as 2026-03-01, not “{given}”.")

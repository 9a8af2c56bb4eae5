"""The analyst's own names for personas.

A name is stored with its persona's commonest venues, never with its number, and goes to the persona whose venues are
closest: see `engine.topics.edits`. One that no persona is close to waits until one is.
"""

import uuid

from engine.errors import UserError
from engine.source import Source
from engine.topics.edits import MAX_NAME_LENGTH, EditStore, Words, follow

KIND = "persona_name"
LEADING_VENUES = 30
_VENUES = """
    SELECT persona, venue_id, count(*) AS reviews FROM reviews JOIN guest_personas USING (user_id)
    GROUP BY persona, venue_id
    QUALIFY row_number() OVER (PARTITION BY persona ORDER BY count(*) DESC, venue_id) <= $most ORDER BY ALL
"""


def shown_names(source: Source) -> dict[int, str]:
    """Each persona's name by its number: the typed one, else the automatic one."""
    names = dict(source.query("SELECT persona, name FROM personas ORDER BY persona").itertuples(index=False))
    typed = source.edits.get(KIND)
    return names | {persona: typed[key]["name"] for persona, key in _followed(source).items()}


def waiting_names(source: Source) -> dict[str, str]:
    """The typed names that no persona has now, by the key of their edit."""
    used = _followed(source).values()
    return {key: edit["name"] for key, edit in source.edits.get(KIND).items() if key not in used}


def rename(source: Source, store: EditStore, persona: int, name: str) -> None:
    """An empty name brings the automatic one back."""
    name, venues = " ".join(name.split()), _leading_venues(source)
    if persona not in venues:
        raise UserError(f"There is no persona {persona}.")
    if len(name) > MAX_NAME_LENGTH:
        raise UserError(f"A persona's name may have up to {MAX_NAME_LENGTH} characters.")
    if any(name.casefold() == taken.casefold() for other, taken in shown_names(source).items() if other != persona):
        raise UserError(f"Another persona is called “{name}”.")
    key = _followed(source).get(persona) or uuid.uuid4().hex
    if name:
        store.set(KIND, key, {"name": name, "words": venues[persona]})
    else:
        store.remove(KIND, key)


def _followed(source: Source) -> dict[int, str]:
    typed = source.edits.get(KIND)
    return follow(typed, _leading_venues(source)) if typed else {}


def _leading_venues(source: Source) -> dict[int, Words]:
    venues: dict[int, dict[str, float]] = {}
    for persona, venue_id, reviews in source.query(_VENUES, most=LEADING_VENUES).itertuples(index=False):
        venues.setdefault(persona, {})[venue_id] = reviews
    return {**venues}

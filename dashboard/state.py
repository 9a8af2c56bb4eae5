"""What a browser tab shows, as one value. Only this file reads the URL or writes to it."""

import json
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Self
from urllib.parse import urlencode

import streamlit as st
from pydantic import BaseModel, ValidationError
from streamlit.delta_generator import DeltaGenerator

Query = dict[str, list[str]]

HOME = "overview"  # the page whose path is empty
FILTERS = ("period", "since", "until", "group", "cuisine", "price", "place", "source")
CARRIED = ("analysis", *FILTERS, "newcomer", "upload")  # from one page to the next
PAGE_NUMBER = "page"  # starts the name of a choice that any other change resets
_VISIT = "state visit"


class State(BaseModel, frozen=True):
    """A field that is None or empty is not in the URL, and means "the default" or "all"."""

    analysis: str | None = None  # its id

    period: str | None = None
    since: date | None = None
    until: date | None = None
    group: str | None = None
    cuisine: tuple[str, ...] = ()
    price: tuple[int, ...] = ()
    place: tuple[str, ...] = ()
    source: tuple[str, ...] = ()

    tab: str | None = None  # its id
    venue: str | None = None  # its id
    guest: str | None = None  # their pseudonym
    newcomer: str | None = None  # the guest who is being played
    upload: str | None = None  # the token of the import under way

    choices: dict[str, tuple[str, ...]] = {}  # a page's own, by name. Its controls give them their types

    @classmethod
    def of(cls, query: Mapping[str, Sequence[str]]) -> tuple[Self, list[str]]:
        """The state, and the names of the fields whose values make no sense and were left out."""
        fields: dict[str, Any] = {"choices": {}}
        for name, values in query.items():
            if name == "choices" or name not in cls.model_fields:
                fields["choices"][name] = values
            elif given := [value for value in values if value]:
                fields[name] = given if cls.model_fields[name].default == () else given[-1]
        try:
            return cls(**fields), []
        except ValidationError as error:
            unread = sorted({str(problem["loc"][0]) for problem in error.errors()})
            return cls(**{name: value for name, value in fields.items() if name not in unread}), unread

    def query(self) -> Query:
        named = self.model_dump(exclude={"choices"}) | self.choices
        return {name: texts for name, value in named.items() if (texts := _texts(value))}

    def changed(self, **changes: object) -> Self:
        """With these fields and choices set. None removes one."""
        kept = {name: texts for name, texts in self.query().items() if not name.startswith(PAGE_NUMBER)}
        numbers = any(name.startswith(PAGE_NUMBER) for name in changes)
        query = (self.query() if numbers else kept) | {name: _texts(value) for name, value in changes.items()}
        return self.of({name: texts for name, texts in query.items() if texts})[0]

    def carried(self) -> Self:
        """What still holds on another page."""
        return type(self)(**self.model_dump(include={*CARRIED}))


NO_FILTERS: dict[str, Any] = dict.fromkeys(FILTERS)


def _texts(value: object) -> list[str]:
    values = value if isinstance(value, list | tuple) else [] if value is None else [value]
    return [str(each).lower() if isinstance(each, bool) else str(each) for each in values]


@dataclass
class _Visit:
    """One page at one address. Streamlit does not see what `pin` adds to that address, so it is kept here too."""

    view: str
    address: Query
    pinned: Query = field(default_factory=dict)
    destination: str | None = None
    slot: DeltaGenerator | None = None  # where scripts for the browser go


def begin(view: str) -> list[str]:
    """The entry script calls this first. Returns the names of what could not be read in the URL."""
    visit = _visit()
    if visit.view != view:
        visit = st.session_state[_VISIT] = _Visit(view, visit.address)
    visit.slot = st.empty()
    if visit.destination:
        _in_browser(
            visit, 'history.pushState(null, "", to); dispatchEvent(new PopStateEvent("popstate"))', visit.destination
        )
        visit.destination = visit.slot = None
    elif visit.pinned:
        pin()
    return State.of(visit.address)[1]


def current() -> State:
    visit = _visit()
    return State.of(visit.address | visit.pinned)[0]


def change(**changes: object) -> None:
    """One step in the browser's history, on this page. Call it once for all that a click changes."""
    show(current().changed(**changes))


def show(state: State) -> None:
    """As `change`, with a whole new state."""
    st.query_params.from_dict(state.query())


def link_to(**changes: object) -> Query:
    """The query of a link to any page: the analysis and the filters as they are, and these changes."""
    return current().carried().changed(**changes).query()


def go(view: str, **changes: object) -> None:
    """From a callback, do what a link to that page does. `st.switch_page` would take two presses of Back to undo."""
    _visit().destination = _address(view, link_to(**changes))


def pin(**defaults: object) -> None:
    """Put into the URL a default that was shown, so that it stays what it was. This is no step in the history."""
    visit = _visit()
    visit.pinned |= {name: _texts(value) for name, value in defaults.items()}
    still_there = (
        "to.pathname === location.pathname && [...new URLSearchParams(location.search)]"
        ".every(([name, value]) => !value || to.searchParams.getAll(name).includes(value))"
    )
    address = _address(visit.view, visit.address | visit.pinned)
    _in_browser(visit, f'if ({still_there}) history.replaceState(null, "", to)', address)


def _visit() -> _Visit:
    address = {name: st.query_params.get_all(name) for name in st.query_params}
    visit = st.session_state.setdefault(_VISIT, _Visit(HOME, address))
    if visit.address != address:
        visit.address, visit.pinned = address, {}
    return visit


def _address(view: str, query: Query) -> str:
    return f"./{'' if view == HOME else view}?{urlencode(query, doseq=True)}"  # the encoding leaves no markup in it


def _in_browser(visit: _Visit, script: str, address: str) -> None:
    """Run a script in which `to` is that address. The comment differs each time, or it would run only once."""
    if visit.slot is not None:
        code = f"{{ const to = new URL({json.dumps(address)}, location); {script} }} // {uuid.uuid4()}"
        visit.slot.html(f"<script>{code}</script>", unsafe_allow_javascript=True)

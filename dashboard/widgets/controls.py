"""Widgets that show a part of the state and change it. They keep no value of their own.

`name` is a field of `State`, or any other word for a choice of the page's own. `options` are ids, or a mapping from
ids to labels; the URL holds the id, and a label typed there works too. `also` are changes that go with the widget's.
Other keywords go to the Streamlit widget.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import date
from typing import Any, TypeVar

import streamlit as st

from dashboard import state
from dashboard.guard import NothingToShow, action, explaining
from dashboard.wording import plain

Id = TypeVar("Id")
Options = Mapping[Id, str] | Iterable[Id]
Widget = Callable[..., Any]

_REDRAWS, _JUST_USED = "control redraws", "controls just used"
_NOT_HERE = "“{}” is not among the choices here. Choose another, or clear it."


def choose(
    label: str,
    name: str,
    options: Options[Id],
    *,
    default: Id | None = None,
    widget: Widget = st.selectbox,
    **more: Any,
) -> Id:
    """One way of looking at things, by default the first. If the URL names one that is not offered, it says so."""
    labels = _labelled(options)
    found, strangers = _asked(name, labels)
    chosen = found[-1] if found else next(iter(labels)) if default is None else default
    if widget in (st.segmented_control, st.pills):
        more["required"] = True
    _draw(widget, label, name, labels, chosen, **more)
    _say_left_out(strangers)
    return chosen


def segments(label: str, name: str, options: Options[Id], **more: Any) -> Id:
    """`choose`, as a row of buttons."""
    return choose(label, name, options, widget=st.segmented_control, **more)


def choose_subject(
    label: str,
    name: str,
    options: Options[Id],
    *,
    missing: Callable[[str], str],
    default: Id | None = None,
    **more: Any,
) -> Id:
    """What a page is about, by default the first. It never changes unasked: if it is not offered, the page ends.

    `missing` gives the sentence that says so, as plain text.
    """
    labels = _labelled(options)
    found, strangers = _asked(name, labels)
    if strangers:
        _draw(st.selectbox, label, name, labels, None, **more | {"index": None, "placeholder": "Choose another"})
        raise NothingToShow(missing(strangers[-1]))
    if not found:
        found = [next(iter(labels)) if default is None else default]
        state.pin(**{name: found[-1]})
    _draw(st.selectbox, label, name, labels, found[-1], **more)
    return found[-1]


def choose_any(
    label: str,
    name: str,
    options: Options[Id],
    *,
    missing: Callable[[str], str] | None = _NOT_HERE.format,
    naming: Callable[[str], str] = str,
    widget: Widget = st.selectbox,
    **more: Any,
) -> Id | None:
    """One to narrow the page to, or None. One that is not offered stays chosen, under its `naming`.

    The page then ends with the sentence that `missing` gives, unless that is None.
    """
    labels = _labelled(options)
    found, strangers = _asked(name, labels)
    shown: dict[Any, str] = labels | {stranger: naming(stranger) for stranger in strangers}
    if widget is st.selectbox:
        more["index"] = None
    _draw(widget, label, name, shown, next(iter([*strangers, *found]), None), **more)
    if strangers and missing:
        raise NothingToShow(missing(strangers[0]))
    return next(iter(found), None)


def choose_several(
    label: str,
    name: str,
    options: Options[Id],
    *,
    default: Iterable[Id] = (),
    naming: Callable[[str], str] = str,
    widget: Widget = st.multiselect,
    **more: Any,
) -> list[Id]:
    """Those chosen that are offered. Any others are named, by `naming`, as left out."""
    labels, default = _labelled(options), list(default)
    found, strangers = _asked(name, labels)
    chosen = (found if name in state.current().query() else default)[: more.get("max_selections")]
    if widget is not st.multiselect:
        more["selection_mode"] = "multi"
    _draw(widget, label, name, labels, chosen, blank="" if default else None, **more)
    _say_left_out([naming(stranger) for stranger in strangers])
    return chosen


def asked(name: str) -> list[str]:
    """What the URL holds under this name, offered or not."""
    return [text for text in state.current().query().get(name, []) if text]


def toggle(label: str, name: str, **more: Any) -> bool:
    on = asked(name) == ["true"]
    st.toggle(label, **_bound(name, on, more))
    return on


def text(label: str, name: str, **more: Any) -> str:
    typed = " ".join(asked(name))
    st.text_input(label, typed, **_bound(name, typed, more, has_default=True))
    return typed


def day(label: str, name: str, first: date, last: date, **more: Any) -> date | None:
    """The calendar runs from `first` to `last`, or on to a day that the URL names."""
    chosen = parsed(name, date.fromisoformat)
    span = (min(first, chosen or first), max(last, chosen or last))
    st.date_input(label, None, *span, **_bound(name, chosen, more))
    return chosen


def slider(label: str, name: str, low: float, high: float, *, default: float, **more: Any) -> float:
    given = parsed(name, float, lambda number: low <= number <= high)
    chosen = default if given is None else given
    st.slider(label, low, high, **_bound(name, chosen, more))
    return chosen


def page_start(total: int, size: int, name: str = "") -> int:
    """Page numbers for a list of `total` items. Returns the position of the first item to show."""
    name, pages = f"{state.PAGE_NUMBER}_{name}".rstrip("_"), math.ceil(total / size)
    if pages < 2:
        return 0
    number = parsed(name, int, lambda number: 1 <= number <= pages) or 1
    st.pagination(pages, default=number, **_bound(name, number, {}, has_default=True))
    return (number - 1) * size


def tabs(sections: Mapping[str, tuple[str, Callable[[], object]]]) -> None:
    """Tabs, each an id with its label and what draws it. Only the open one is drawn."""
    labels = {name: label for name, (label, _) in sections.items()}
    found, strangers = _asked("tab", labels)
    chosen, ids = found[-1] if found else next(iter(labels)), {label: name for name, label in labels.items()}
    _say_left_out(strangers)
    shown = st.tabs(list(ids), **_bound("tab", labels[chosen], {}, stored=ids.get))
    with shown[list(labels).index(chosen)], explaining():
        sections[chosen][1]()


def link(view: str, label: str, *, icon: str | None = None, help: str | None = None, **changes: object) -> None:
    """A link, labelled in Markdown, to a page. It keeps the analysis and the filters, and makes these changes."""
    st.page_link(f"views/{view}/page.py", label=label, icon=icon, help=help, query_params=state.link_to(**changes))


def _labelled(options: Options[Id]) -> dict[Id, str]:
    return dict(options) if isinstance(options, Mapping) else {option: str(option) for option in options}


def _asked(name: str, labels: Mapping[Id, str]) -> tuple[list[Id], list[str]]:
    """The options that the URL names, and whatever else it names."""
    wanted = list(dict.fromkeys(asked(name)))
    known = {label: option for option, label in labels.items()} | {str(option): option for option in labels}
    return [known[text] for text in wanted if text in known], [text for text in wanted if text not in known]


def parsed(name: str, parse: Callable[[str], Id], allowed: Callable[[Id], bool] = lambda _: True) -> Id | None:
    """The value of a choice that is not one of a list. If it makes no sense, the page says so."""
    for text in asked(name)[-1:]:
        with suppress(ValueError):
            if allowed(value := parse(text)):
                return value
        _say_left_out([text])
    return None


def _say_left_out(strangers: list[str]) -> None:
    if strangers:
        names = ", ".join(f"“{plain(stranger)}”" for stranger in strangers)
        st.caption(f":orange[:material/info:] Not available here, so not shown: {names}.")


def _draw(
    widget: Widget, label: str, name: str, labels: Mapping[Any, str], value: object, blank: object = None, **more: Any
) -> None:
    is_markdown = widget not in (st.selectbox, st.multiselect)

    def shown(option: object) -> str:
        return (plain if is_markdown else str)(labels.get(option, option))

    def stored(new: object) -> object:
        return blank if new in (None, []) else new

    widget(label, list(labels), format_func=shown, **_bound(name, value, more, stored=stored))


def _bound(
    name: str,
    value: object,
    more: dict[str, Any],
    *,
    stored: Callable[[Any], object] = lambda new: None if new is False or new == "" else new,
    has_default: bool = False,
) -> dict[str, Any]:
    """The keywords that make a widget show `value`, and change the state when it is used.

    When the state has changed by other means, the widget gets a new key. Under the old one, a browser that is not
    showing it, as in a closed popover, would send the old value back.
    """
    redraws, just_used = st.session_state.setdefault(_REDRAWS, {}), st.session_state.setdefault(_JUST_USED, set())
    if st.session_state.get(f"control {name} {redraws.get(name, 0)}", value) != value:
        redraws[name] = redraws.get(name, 0) + 1
    key, also = f"control {name} {redraws.get(name, 0)}", more.pop("also", {})
    if key not in just_used and not has_default:  # one in use has the value, and may have a newer one by now
        st.session_state[key] = value
    just_used.discard(key)

    def use() -> None:
        just_used.add(key)
        state.change(**also | {name: stored(st.session_state[key])})

    return more | {"key": key, "on_change": action(use)}

"""The fixed themes, and the analyst's changes to them."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic import BaseModel

from engine.errors import UserError
from engine.resources import read_toml
from engine.sentiment.lexicon import tidy_phrase
from engine.sentiment.word_lists import FOLDER, expand

# Edits by theme key: the fields that differ from the shipped theme, or all the fields of a new one.
ThemeEdits = Mapping[str, Mapping[str, Any]]


class Theme(BaseModel, frozen=True, extra="forbid"):
    """The lists are written, and explained, as in words/themes.toml."""

    label: str
    words: str = ""
    subjects: str = ""
    ignored: str = ""
    yields_to: tuple[str, ...] = ()
    hidden: bool = False


def themes_with(edits: ThemeEdits | None = None) -> dict[str, Theme]:
    """Every theme by key, hidden ones too: the shipped ones as edited, then the analyst's own."""
    shipped, edits = shipped_themes(), edits or {}
    fields = {key: theme.model_dump() for key, theme in shipped.items()}
    return {key: Theme(**{**fields.get(key, {}), **edits.get(key, {})}) for key in {**shipped, **edits}}


@cache
def shipped_themes() -> dict[str, Theme]:
    return {key: Theme(**fields) for key, fields in read_toml(FOLDER / "themes.toml").items()}


def phrases_in(listed: str) -> list[str]:
    return [tidy_phrase(phrase) for phrase in expand(listed)]


def theme_edit(key: str | None, theme: Theme, edits: ThemeEdits) -> tuple[str, dict[str, Any]]:
    """The key and value under which to store `theme`, once checked. Without a `key` it is a new theme."""
    themes = themes_with(edits)
    theme = theme.model_copy(update={"label": " ".join(theme.label.split())})
    if not theme.label:
        raise UserError("Give the theme a name.")
    if any(other.label.casefold() == theme.label.casefold() for name, other in themes.items() if name != key):
        raise UserError(f"There is already a theme called “{theme.label}”.")
    words, subjects, _ = (phrases_in(listed) for listed in (theme.words, theme.subjects, theme.ignored))
    if not words and not subjects:
        raise UserError("A theme needs at least one word to look for.")
    key = key or next(name for n in range(1, len(themes) + 2) if (name := f"own_{n}") not in themes)
    before = shipped_themes()[key].model_dump(mode="json") if key in shipped_themes() else {}
    return key, {name: value for name, value in theme.model_dump(mode="json").items() if value != before.get(name)}

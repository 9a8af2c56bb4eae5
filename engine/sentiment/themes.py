"""The themes into which the points fall, the occasions, and the analyst's changes to them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from engine.errors import UserError
from engine.questions.syntax import parse
from engine.resources import read_toml
from engine.sentiment.lexicon import tidy_phrase
from engine.sentiment.word_lists import expand

# Edits by theme key: the fields that differ from the shipped theme, or all the fields of a new one.
ThemeEdits = Mapping[str, Mapping[str, Any]]


class Theme(BaseModel, frozen=True, extra="ignore"):  # an edit stored in format 1 may have other fields
    """The lists are the analyst's own, written as for `expand`."""

    label: str
    question: str = ""  # tags what answers it, as on the page Reviews
    exact: bool = False  # whether only the question's very words count
    words: str = ""  # tag a clause wherever they stand
    subjects: str = ""  # tag a clause only if an opinion applies to it
    ignored: str = ""  # tag nothing, and undo a complaint or praise of this theme that rests on them
    hidden: bool = False


def _occasion(label: str, **phrases: str) -> Theme:
    listed = ",".join(phrases.values()).split(",")
    return Theme(label=label, question=" OR ".join(f'"{phrase.strip()}"' for phrase in listed))


OCCASIONS = {key: _occasion(**own) for key, own in read_toml(Path(__file__).with_name("occasions.toml")).items()}
SHIPPED = {
    "food": Theme(label="Food quality"),
    "service": Theme(label="Service"),
    "wait": Theme(label="Waiting time"),
    "value": Theme(label="Value"),
    "portions": Theme(label="Portions"),
    "menu": Theme(label="Menu"),
    "drinks": Theme(label="Drinks"),
    "atmosphere": Theme(label="Atmosphere"),
    "cleanliness": Theme(label="Cleanliness"),
    "booking": Theme(label="Booking and seating"),
    "accuracy": Theme(label="Order accuracy"),
    "delivery": Theme(label="Delivery"),
    "illness": Theme(label="Illness or allergy"),
    "safety": Theme(label="Safety"),
    **OCCASIONS,
}


def themes_with(edits: ThemeEdits | None = None) -> dict[str, Theme]:
    """Every theme by key, hidden ones too: the shipped ones as edited, then the analyst's own."""
    edits = edits or {}
    fields = {key: theme.model_dump() for key, theme in SHIPPED.items()}
    themes = {key: Theme(**{**fields.get(key, {}), **edits.get(key, {})}) for key in {**SHIPPED, **edits}}
    # An analyst may have made a theme called "Menu" before one was shipped. Theirs keeps the name.
    typed = {edit["label"].casefold() for edit in edits.values() if "label" in edit}
    for key, theme in themes.items():
        if theme.label.casefold() in typed and "label" not in edits.get(key, {}):
            themes[key] = theme.model_copy(update={"label": f"{theme.label} (built in)"})
    return themes


def shown_themes(edits: ThemeEdits | None = None) -> dict[str, Theme]:
    return {key: theme for key, theme in themes_with(edits).items() if not theme.hidden}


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
    if not (parse(theme.question).alternatives or words or subjects) and (key not in SHIPPED or key in OCCASIONS):
        raise UserError("This theme needs a question, with at least one word to look for.")
    key = key or next(name for n in range(1, len(themes) + 2) if (name := f"own_{n}") not in themes)
    before = SHIPPED[key].model_dump() if key in SHIPPED else {}
    return key, {name: value for name, value in theme.model_dump().items() if value != before.get(name)}

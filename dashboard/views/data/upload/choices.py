"""Widgets of the import whose values are stored with its files, so that a refresh loses nothing."""

from typing import Any

import streamlit as st

from dashboard.guard import action
from engine.ingest.staging import Staged

# Whatever changes which venues there are also clears the choices that name them.
NO_VENUE_CHOICES: dict[str, Any] = {"same_venues": {}, "merged_labels": {}, "own_venues": None}
_RESETS = "import resets"


def stored(staged: Staged, field: str, *, about: object = None, **also: Any) -> dict[str, Any]:
    """A widget's `key` and `on_change`: its value goes to `field` of the choices, along with the changes in `also`.

    When what the widget is `about` changes, it starts again from the stored value.
    """
    key = f"import {field} {staged.token} {about} {st.session_state.get(_RESETS, 0)}"
    return {"key": key, "on_change": action(lambda: staged.choose(**also, **{field: st.session_state[key]}))}


def overrule(staged: Staged, **changes: Any) -> None:
    """Change choices that widgets are showing. They get new keys, so that they start from the new values."""
    staged.choose(**changes)
    st.session_state[_RESETS] = st.session_state.get(_RESETS, 0) + 1

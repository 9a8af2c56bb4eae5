"""The migration of settings stored before the models adapted, when a default was written like a value that was set."""

import json
from pathlib import Path
from typing import Any

_DEFAULTS = json.loads(Path(__file__).with_suffix(".json").read_bytes())


def without_earlier_defaults(stored: dict[str, Any]) -> dict[str, Any]:
    """Keeps what the analyst changed, so that the rest takes today's defaults or is chosen from the data."""
    if "adapt" in stored.get("bias", ["adapt"]):
        return stored
    changed = {key: value for key, value in stored.items() if value != _DEFAULTS.get(key)}
    for key, section in changed.items():
        if isinstance(section, dict):
            changed[key] = {
                name: value for name, value in section.items() if (name, value) not in _DEFAULTS[key].items()
            }
    return changed

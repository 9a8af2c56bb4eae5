"""Nested records as flat columns: {"user": {"name": "Ana"}} has a column "user.name"."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from engine.errors import UserError
from engine.ingest import limits
from engine.ingest.files.table import check_width

_LABELS = ("name", "label", "key", "category", "aspect", "question", "type")
_VALUES = ("value", "rating", "score", "answer")


def flatten(name: str, values: Sequence[Any], path: tuple[str, ...] = ()) -> Iterator[tuple[str, pd.Series]]:
    """Columns of strings for one field's `values`. The items of a list are joined with "|"."""
    if len(path) > limits.JSON_DEPTH:
        raise too_deep(name)
    kinds = set(map(type, values))
    if list in kinds:
        values = [_from_list(name, value, len(path)) if type(value) is list else value for value in values]
        kinds = set(map(type, values))
    if dict in kinds:
        records = [value if type(value) is dict else {} for value in values]
        keys = dict.fromkeys(key for record in records for key in record)
        check_width(name, len(keys))
        for key in keys:
            yield from flatten(name, [record.get(key) for record in records], (*path, str(key)))
        if kinds <= {dict, type(None)}:
            return
        values = [None if type(value) is dict else value for value in values]
    yield ".".join(path).encode(errors="replace").decode(), _strings(values, kinds)


def too_deep(name: str) -> UserError:
    return UserError(f"{name} is nested more than {limits.JSON_DEPTH} levels deep, which is the limit.")


def _from_list(name: str, items: list[Any], depth: int) -> dict[str, Any] | str | None:
    """A list as one value: [{"name": "Food", "value": 4}] is {"Food": 4}, and other records are joined by field."""
    if depth > limits.JSON_DEPTH:
        raise too_deep(name)
    items = [_from_list(name, item, depth + 1) if type(item) is list else item for item in items]
    records = [item for item in items if type(item) is dict]
    if not records:
        return "|".join(str(item) for item in items if item is not None) or None
    labels = (key for key in records[0] if key.lower().endswith(_LABELS))
    label = next((key for key in labels if all(isinstance(record.get(key), str) for record in records)), None)
    value = next((key for key in _VALUES if key in records[0]), None)
    if label and value and len(records[0]) <= 4:
        return {record[label]: record.get(value) for record in records}
    keys = dict.fromkeys(key for record in records for key in record)
    return {key: [record.get(key) for record in records] for key in keys}


def _strings(values: Sequence[Any], kinds: set[type]) -> pd.Series:
    if not kinds <= {str, type(None)}:
        values = [None if value is None else str(value) for value in values]
    try:
        return pd.Series(values, dtype="str")
    except UnicodeEncodeError:  # half an emoji, where a site cut a text short
        return pd.Series([value and value.encode(errors="ignore").decode() for value in values], dtype="str")

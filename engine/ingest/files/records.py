"""JSON and JSON lines: finding the list of reviews, however it is wrapped."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from engine.errors import UserError
from engine.ingest import limits
from engine.ingest.files.flatten import flatten, too_deep
from engine.ingest.files.table import BrokenRow, File, Table, to_cells
from engine.ingest.headers import read_header
from engine.ingest.values.resource_names import LOCATION

Record = dict[str, Any]
KeyPath = tuple[str, ...]

# Numbers stay as they are written, so that long ids keep every digit.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
_REVIEW_FIELDS = ({"rating", "note"}, {"text", "review"}, {"date", "published"}, {"user"})
_LOOKED_AT = 200
_NEXT_VALUE = re.compile(r"[^\s,\ufeff]")


def read_json(file: File, text: str) -> list[Table]:
    """The reviews in a document, and any list of venues beside them."""
    try:
        documents, lines, broken = _parse(file.name, text)
    except RecursionError as error:
        raise too_deep(file.name) from error
    path = _reviews_path(documents)
    numbered = [
        (line, record)
        for line, document in zip(lines, documents, strict=True)
        for record in _records_at(document, path, {})
    ]
    numbers = [line for line, _ in numbered] if lines[-1:] > [0] else list(range(1, len(numbered) + 1))
    tables = [_table(file, file.name, [record for _, record in numbered], numbers, broken)]
    if len(documents) == 1 and path:
        for key, value in documents[0].items():
            if key != path[0] and _is_records(value) and "venue" in read_header(key).meanings:
                tables.append(_table(file, f"{file.name}/{key}", value, list(range(1, len(value) + 1)), []))
    return tables


def _table(file: File, name: str, records: list[Record], lines: list[int], broken: list[BrokenRow]) -> Table:
    columns = dict(flatten(name, records)) if records else {}
    cells = to_cells(name, columns, list(columns.values()), np.array(lines, dtype="int64"))
    return Table(name, cells, file.modified, broken, sparse=True)


def _parse(name: str, text: str) -> tuple[list[Record], list[int], list[BrokenRow]]:
    """The top-level records, the line of each (0 unless the file is JSON lines), and the lines that are not JSON."""
    try:
        return _one_after_another(text)
    except json.JSONDecodeError as error:
        problem = UserError(f"{name} is not valid JSON: {error.msg} at line {error.lineno}, column {error.colno}.")
    records: list[Record] = []
    lines: list[int] = []
    broken: list[BrokenRow] = []
    for line, content in enumerate(text.split("\n"), 1):
        try:
            found = [record for value, _ in _documents(content) for record in _line_records(value)]
        except json.JSONDecodeError:
            if len(broken) > len(records) or content.strip() in ("[", "{"):
                raise problem from None
            broken.append(BrokenRow(line, "Not valid JSON", content))
            continue
        records += found
        lines += [line] * len(found)
    if not records:
        raise problem
    return records, lines, broken


def _documents(text: str) -> Iterator[tuple[Any, int]]:
    """Each JSON value in `text`, and the line on which it lies; 0 if it takes several."""
    line, stop = 1, 0
    while start := _NEXT_VALUE.search(text, stop):
        line += text.count("\n", stop, start.start())
        value, stop = _DECODER.raw_decode(text, start.start())
        breaks = text.count("\n", start.start(), stop)
        yield value, 0 if breaks else line
        line += breaks


def _one_after_another(text: str) -> tuple[list[Record], list[int], list[BrokenRow]]:
    """One document, JSON lines, or the documents that a scraper appended to one file."""
    documents = list(_documents(text))
    by_line = len(documents) > 1 and all(line for _, line in documents)
    found = [
        (record, line if by_line else 0)
        for value, line in documents
        for record in (_line_records if by_line else _top_records)(value)
    ]
    return [record for record, _ in found], [line for _, line in found], []


def _line_records(value: Any) -> list[Record]:
    return [value] if isinstance(value, dict) else _top_records(value)


def _top_records(value: Any) -> list[Record]:
    """A document as a list of records. Besides lists, this reads the shapes that pandas writes."""
    if isinstance(value, list) and value and all(type(row) is list and not _is_records(row) for row in value):
        header = [str(name) for name in value[0]]
        return [dict(zip(header, row, strict=False)) for row in value[1:]]
    if isinstance(value, list):
        pages = [item if isinstance(item, list) else [item] for item in value]
        return [item if isinstance(item, dict) else {"text": item} for page in pages for item in page]
    if not isinstance(value, dict) or not value:
        return []
    fields = list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return _top_records([value["columns"], *value["data"]])
    named = any(read_header(key).understood for key in list(value)[:_LOOKED_AT])
    if named and all(isinstance(field, dict) and field and all(map(str.isdigit, field)) for field in fields):
        return [{key: field.get(row) for key, field in value.items()} for row in fields[0]]
    if all(isinstance(field, list) and field and not _is_records(field) for field in fields):
        return [dict(zip(value, row, strict=True)) for row in zip(*fields, strict=False)]
    if all(map(_is_records, fields)) and len(fields) > 1 and not any(map(_is_wrapper, value)):
        return [{"name": key, "reviews": field} for key, field in value.items()]
    if all(isinstance(field, dict) for field in fields) and len(fields) > 1 and not named:
        return [{"key": key, **field} for key, field in value.items()]
    return [value]


def _is_wrapper(key: str) -> bool:
    return not read_header(key).unknown and "review" in read_header(key).meanings


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _reviews_path(documents: list[Record]) -> KeyPath:
    """The keys that lead to the records which look most like reviews; the shortest such path."""
    if documents and re.fullmatch(LOCATION, str(documents[0].get("name"))) and "reviews" not in documents[0]:
        return ()  # its lists are opening hours and categories
    meanings: dict[KeyPath, set[str]] = defaultdict(set)

    def visit(node: Record, path: KeyPath, owner: KeyPath) -> None:
        for key, value in node.items():
            if len(path) > limits.JSON_DEPTH:
                return
            if _is_records(value):
                for item in value[:_LOOKED_AT]:
                    if isinstance(item, dict):
                        visit(item, (*path, key), (*path, key))
            elif isinstance(value, dict):
                meanings[owner] |= read_header(key).meanings - {"review"}
                visit(value, (*path, key), owner)
            elif not read_header(key).meanings & {"count", "total", "average", "link"}:
                meanings[owner] |= read_header(key).meanings

    def likeness(path: KeyPath) -> tuple[float, int]:
        fields = sum(bool(meanings[path] & field) for field in _REVIEW_FIELDS)
        last = read_header(path[-1]).meanings if path else frozenset()
        if path and len(documents) == 1 and not last & {"reply", "response", "other", "aspect"}:
            fields += 1  # a lone document is more often a wrapper than a review
        return fields + 3 * (last == {"review"} or last == {"review", "user"}), -len(path)

    for document in documents[:_LOOKED_AT]:
        visit(document, (), ())
    return max(meanings, key=likeness, default=())


def _records_at(node: Any, path: KeyPath, around: Record) -> Iterator[Record]:
    """The records at `path`, each with the fields of the records around it under "parent"."""
    if isinstance(node, list):
        for item in node:
            yield from _records_at(item, path, around)
    elif isinstance(node, dict) and not path:
        yield {**node, "parent": around} if around else node
    elif isinstance(node, dict):
        fields = {key: value for key, value in node.items() if key != path[0] and _describes_parent(key, value)}
        yield from _records_at(node.get(path[0]), path[1:], around | fields)


def _describes_parent(key: str, value: Any) -> bool:
    return not _is_records(value) or bool(read_header(key).meanings & {"category", "cuisine"})

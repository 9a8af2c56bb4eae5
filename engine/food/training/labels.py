"""Labelled text: character spans in files, a label per token in memory."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import UserError
from engine.food.context import Indices
from engine.food.matching import covered
from engine.resources import read_lines
from engine.text.tokens import Tokens, tokenize

OUTSIDE, BEGIN, INSIDE, UNSURE = range(4)


class Labelled(NamedTuple):
    tokens: Tokens
    labels: NDArray[np.int64]  # (n_tokens,)


def labels_of(n_tokens: int, first: Indices, stop: Indices) -> NDArray[np.int64]:
    labels = np.where(covered(n_tokens, first, stop), INSIDE, OUTSIDE)
    labels[first] = BEGIN
    return labels


def spans_of(labels: NDArray[np.int64]) -> tuple[Indices, Indices]:
    """The first and stop tokens of the labelled names. INSIDE with no name before it begins one."""
    named = np.isin(labels, (BEGIN, INSIDE))
    continues = (labels == INSIDE) & np.append(False, named[:-1])
    return np.flatnonzero(named & ~continues), np.flatnonzero(named & ~np.append(continues[1:], False)) + 1


def read_rows(path: Path) -> list[dict]:
    """JSON lines, each with a `text` and its `spans` of characters, [start, end]."""
    try:
        rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
        return [{"text": row["text"], "spans": [span[:2] for span in row["spans"]]} for row in rows]
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f'{path.name} must hold JSON lines with "text" and "spans": {error!r}') from error


def example_rows() -> list[dict]:
    """The model-labelled sentences in `examples.txt`, which mark names [like this]."""
    rows = []
    for line in read_lines(Path(__file__).with_name("examples.txt")):
        marked = enumerate(re.finditer(r"\[.+?]", line))
        spans = [[name.start() - 2 * count, name.end() - 2 * count - 2] for count, name in marked]
        rows.append({"text": re.sub(r"[][]", "", line), "spans": spans})
    return rows


def from_rows(rows: Sequence[dict]) -> Labelled:
    tokens = tokenize(row["text"] for row in rows)
    labels = np.full(len(tokens), OUTSIDE)
    for row, at, stop in zip(rows, tokens.offsets[:-1], tokens.offsets[1:], strict=True):
        for start, end in row["spans"]:
            inside = at + np.flatnonzero((tokens.starts[at:stop] < end) & (start < tokens.ends[at:stop]))
            labels[inside], labels[inside[:1]] = INSIDE, BEGIN
    return Labelled(tokens, labels)
